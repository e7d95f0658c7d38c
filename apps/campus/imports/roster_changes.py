"""Writing a roster's changes, and taking them back."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypedDict

from django.db.models import ForeignObjectRel, Model
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal
from apps.campus.imports.known import batches, student_ids
from apps.campus.imports.roster_plan import Entry, RosterPlan, held_roster
from apps.campus.imports.units import ClassName, Units
from apps.campus.imports.words import plain
from apps.campus.models import College, Enrolment, Placement, SchoolClass, Student
from apps.campus.students import update_open_rounds

COLUMNS = ("name", "sex", "national_id_digest", *Placement.FIELDS)
# These must not hold an undo back. An opt-out returns with an erased student, and staff may not learn of it.
_MADE_WITH_THE_STUDENT = ("enrolments", "subsidy_opt_out")


class Receipt(TypedDict):
    added: list[int]
    # By student ID: each changed column's value before and after.
    changed: dict[str, dict[str, list[Any]]]
    new_colleges: list[int]
    new_classes: list[int]
    adopted_classes: list[int]


def write_roster(plan: RosterPlan) -> Receipt:
    if held_roster() != plan.held:
        raise Refusal(gettext("The roster changed while this file was being read. Import it again."))
    receipt = Receipt(added=[], changed={}, new_colleges=[], new_classes=[], adopted_classes=[])
    before, units = student_ids(), Units()
    _make_units(plan, units, receipt)
    students = []
    for number, entry in plan.changed.items():
        new = _columns(entry, units)
        students.append(Student(number=number, **new))
        if number in before:
            old = _columns(plan.held[number], units)
            receipt["changed"][str(before[number])] = {
                column: [old[column], new[column]] for column in COLUMNS if old[column] != new[column]
            }
    _save(students)
    receipt["added"] = [pk for number, pk in student_ids().items() if number not in before]
    update_open_rounds()
    return receipt


def restore_roster(receipt: Receipt) -> None:
    for ids in batches(receipt["added"]):
        _require_unused(ids)
        Student.objects.filter(pk__in=ids).delete()
    held = {
        "college_id": set(Units().college_ids.values()),
        "school_class_id": set(Units().class_ids.values()),
    }
    students = Student.objects.in_bulk([int(pk) for pk in receipt["changed"]])
    for pk, student in students.items():
        for column, (before, after) in receipt["changed"][str(pk)].items():
            is_gone = before is not None and column in held and before not in held[column]
            if is_gone or getattr(student, column) not in (before, after):
                message = gettext(
                    "Student %(number)s, or the class that they were in, has been changed since this import. "
                    "Import a corrected roster instead."
                )
                raise Refusal(message % {"number": student.number})
            setattr(student, column, before)
    _save(
        [
            Student(number=each.number, **{column: getattr(each, column) for column in COLUMNS})
            for each in students.values()
        ]
    )
    update_open_rounds()
    _remove_units(receipt)


def _columns(entry: Entry, units: Units) -> dict[str, Any]:
    return {
        "name": entry.name,
        "sex": entry.sex,
        "national_id_digest": entry.national_id_digest,
        "college_id": units.college_ids.get(entry.college),
        "school_class_id": units.class_ids[entry.school_class] if entry.school_class else None,
        "major": entry.major,
        "entry_year": entry.entry_year,
        "status": entry.status,
    }


def _save(students: list[Student]) -> None:
    Student.objects.bulk_create(
        students, batch_size=2000, update_conflicts=True, unique_fields=["number"], update_fields=COLUMNS
    )


def _make_units(plan: RosterPlan, units: Units, receipt: Receipt) -> None:
    for name in sorted({entry.college for entry in plan.changed.values()} - {"", *units.college_ids}):
        units.college_ids[name] = College.objects.create(name=name).pk
        receipt["new_colleges"].append(units.college_ids[name])
    in_use = {entry.school_class for entry in (plan.held | plan.changed).values() if entry.school_class}
    new = sorted(in_use - units.class_ids.keys())
    claims = Counter(plain(each.name) for each in new)
    for each in new:
        college_id, unplaced = units.college_ids.get(each.college), ClassName("", each.name)
        if unplaced in units.class_ids and unplaced not in in_use and claims[plain(each.name)] == 1:
            # The class has only now been given a college, and keeps its counsellors.
            units.class_ids[each] = units.class_ids[unplaced]
            SchoolClass.objects.filter(pk=units.class_ids[each]).update(college_id=college_id)
            receipt["adopted_classes"].append(units.class_ids[each])
        else:
            units.class_ids[each] = SchoolClass.objects.create(college_id=college_id, name=each.name).pk
            receipt["new_classes"].append(units.class_ids[each])


def _remove_units(receipt: Receipt) -> None:
    """A college or class that has since been given staff or students stays."""
    unplaced = SchoolClass.objects.filter(college=None).values("name")
    SchoolClass.objects.filter(pk__in=receipt["adopted_classes"]).exclude(name__in=unplaced).update(
        college=None
    )
    classes = SchoolClass.objects.filter(pk__in=receipt["new_classes"], counsellors=None)
    classes.filter(student=None, enrolment=None).delete()
    colleges = College.objects.filter(pk__in=receipt["new_colleges"], staff=None, classes=None)
    for college in colleges:
        if not (college.student_set.exists() or college.enrolment_set.exists()):
            college.delete()


def _require_unused(ids: Sequence[int]) -> None:
    students = Student.objects.filter(pk__in=ids)
    reasons = [
        (
            students.filter(user__isnull=False),
            gettext("Student %(number)s, whom this file added, has an account. Import a corrected roster."),
        ),
        (
            students.filter(enrolments__round__closed_at__isnull=False),
            gettext(
                "Student %(number)s, whom this file added, is in a closed round. Import a corrected roster."
            ),
        ),
    ]
    has_records = gettext(
        "Student %(number)s, whom this file added, now has other records, such as grades, a level or a "
        "screening result. Undo the imports that gave them, or import a corrected roster."
    )
    reasons += [(students.filter(pk__in=used), has_records) for used in _referrers(Student, "")]
    reasons += [(students.filter(pk__in=used), has_records) for used in _referrers(Enrolment, "__student")]
    for blocked, message in reasons:
        if student := blocked.first():
            raise Refusal(message % {"number": student.number})


def _referrers(model: type[Model], to_student: str) -> list[Any]:
    """For each table of any app that points at `model`, a subquery of the students that it mentions."""
    return [
        relation.related_model._base_manager.values(relation.field.name + to_student)
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, ForeignObjectRel) and relation.name not in _MADE_WITH_THE_STUDENT
    ]
