"""Services for the roster and for single students."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.accounts.services import save_account
from apps.campus.models import Enrolment, Placement, Round, Status, Student


def student_numbered(number: str) -> Student:
    if student := Student.objects.filter(number=number).first():
        return student
    raise Refusal(gettext("No student has the number %(number)s.") % {"number": number})


def enrol_roster(round: Round, only: Collection[int] | None = None) -> None:
    """Bring a round's enrolments in line with the current roster, or with `only` those students' IDs."""
    students, enrolments = Student.objects.order_by(), round.enrolments.all()
    if only is not None:
        students, enrolments = students.filter(pk__in=only), enrolments.filter(student__in=only)
    held = {row.pop("student_id"): row for row in enrolments.values("student_id", *Placement.FIELDS)}
    changed = []
    for placement in students.values("id", *Placement.FIELDS):
        student_id = placement.pop("id")
        left_before = student_id not in held and placement["status"] == Status.LEFT
        if placement != held.get(student_id) and not left_before:
            changed.append(Enrolment(round=round, student_id=student_id, **placement))
    Enrolment.objects.bulk_create(
        changed,
        batch_size=2000,
        update_conflicts=True,
        unique_fields=["round", "student"],
        update_fields=Placement.FIELDS,
    )


def update_open_rounds(only: Collection[int] | None = None) -> None:
    for round in Round.objects.open():
        enrol_roster(round, only)


@transaction.atomic
def save_student(actor: User, student: Student, email: str | None = None) -> None:
    require(actor, Role.OFFICE)
    if student.pk:
        # Consent is the student's alone, and may have changed since the form was drawn.
        student.save(update_fields=["name", "sex", *Placement.FIELDS])
        User.objects.filter(student=student).update(name=student.name)
        if email is not None:
            User.objects.filter(student=student).update(email=email)
        audit.record(actor, gettext_noop("Changed a student"), student)
    else:
        student.save()
        audit.record(actor, gettext_noop("Added a student"), student)
    update_open_rounds([student.pk])


@transaction.atomic
def account_for(actor: User, student: Student) -> User:
    """The student's account, made on first need with the student number as its username."""
    require(actor, Role.OFFICE)
    if student.user is None:
        if User.objects.filter(username=student.number).exists():
            raise Refusal(gettext("A member of staff already has this student's number as their username."))
        user = User(username=student.number, name=student.name, role=Role.STUDENT)
        save_account(actor, user)
        student.user = user
        student.save(update_fields=["user"])
    return student.user


@transaction.atomic
def set_card_consent(actor: User, *, declined: bool) -> None:
    require(actor, Role.STUDENT)
    student = Student.objects.get(user=actor)
    student.declined_cards = declined
    student.save(update_fields=["declined_cards"])
    action = gettext_noop("Declined card analysis") if declined else gettext_noop("Allowed card analysis")
    audit.record(actor, action, student)
