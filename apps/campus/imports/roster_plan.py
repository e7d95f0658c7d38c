"""What a roster file would change: who joins, moves and leaves."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext_noop

from apps.accounts.refusal import Refusal
from apps.campus.imports.roster_rows import Details, read_students
from apps.campus.imports.units import ClassName, Units
from apps.campus.models import Status, Student
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading

# So few absent students are leavers without asking, unless something else suggests a partial file.
FEW_ABSENT, FEW_ABSENT_SHARE = 5, 0.02


class Entry(NamedTuple):
    """A student on the roster, by names rather than IDs: their college or class may not exist yet."""

    name: str = ""
    sex: str = ""
    college: str = ""
    school_class: ClassName | None = None
    major: str = ""
    entry_year: int | None = None
    status: str = Status.ENROLLED
    national_id_digest: str = ""

    @property
    def place(self) -> tuple[str, ClassName | None]:
        return self.college, self.school_class

    @property
    def group(self) -> tuple[str, ClassName | None, int | None]:
        return self.college, self.school_class, self.entry_year

    @property
    def is_enrolled(self) -> bool:
        return self.status == Status.ENROLLED


Roster = dict[str, Entry]


@dataclass(frozen=True)
class RosterPlan:
    held: Roster
    changed: Roster


def held_roster() -> Roster:
    rows = Student.objects.order_by().values_list(
        "number", "name", "sex", "college__name", "school_class__college__name", "school_class__name",
        "major", "entry_year", "status", "national_id_digest",
    )  # fmt: skip
    return {
        number: Entry(
            name,
            sex,
            college or "",
            ClassName(owner or "", group) if group else None,
            major,
            year,
            status,
            digest,
        )
        for number, name, sex, college, owner, group, major, year, status, digest in rows
    }


def plan_roster(reading: Reading) -> RosterPlan:
    students, held, units = read_students(reading), held_roster(), Units()
    named = {
        number: _updated(reading, units, number, held.get(number, Entry()), details)
        for number, details in students.items()
    }
    leavers = {number: held[number]._replace(status=Status.LEFT) for number in _leavers(reading, held, named)}
    changed = {number: entry for number, entry in (named | leavers).items() if entry != held.get(number)}
    _summarise(reading, held, changed)
    reading.count(gettext_noop("Unchanged"), len(named.keys() - changed.keys()))
    return RosterPlan(held, changed)


def _updated(reading: Reading, units: Units, number: str, held: Entry, details: Details) -> Entry:
    college = units.college(details["college"]) if "college" in details else held.college
    school_class = held.school_class
    if "class" in details:
        if "college" not in details:
            college = _college_of_class(units, number, college, details["class"])
        school_class = units.school_class(college, details["class"])
    elif school_class and school_class.college not in ("", college) and college != held.college:
        text = _(
            "Some students change college, such as %(number)s, but the file gives no class for them. "
            "Are they still in their old classes, where their old counsellors see them?"
        )
        choices = {
            "keep": _("Yes, keep their classes"),
            "clear": _("No, leave them without a class"),
        }
        if reading.ask("old-class", text % {"number": number}, choices) == "clear":
            school_class = None
    return Entry(
        details.get("name", held.name),
        details.get("sex", held.sex),
        college,
        school_class,
        details.get("major", held.major),
        details.get("entry_year", held.entry_year),
        details.get("status", Status.ENROLLED),
        details.get("national_id", held.national_id_digest),
    )


def _college_of_class(units: Units, number: str, own: str, name: str) -> str:
    """Where a row names no college. “1班” elsewhere is no reason to move a student out of their own."""
    if own:
        return own
    colleges = [each.college for each in units.classes_named(name) if each in units.class_ids]
    if len(colleges) > 1 and "" not in colleges:
        message = _(
            "Several colleges have a class named “%(name)s”, and the file gives no college for student "
            "%(number)s. Add their college."
        )
        raise Refusal(message % {"name": name, "number": number})
    return min(colleges, default="")


def _leavers(reading: Reading, held: Roster, named: Roster) -> list[str]:
    enrolled = {number: entry for number, entry in held.items() if entry.is_enrolled}
    absent = sorted(enrolled.keys() - named.keys())
    if not absent or not named or _is_whole_roster(reading, enrolled, absent):
        return absent if named else []
    covered = {entry.group for entry in named.values()}
    nearby = [number for number in absent if held[number].group in covered]
    choices = {"stay": _("No, the file is only part of the roster")}
    if 0 < len(nearby) < len(absent):
        label = _("Only the %(count)s who are missing from the classes and year groups that it covers")
        choices["covered"] = label % {"count": len(nearby)}
    choices["left"] = _("Yes, the file is the whole roster")
    text = _(
        "The file lacks %(count)s of the %(enrolled)s enrolled students, such as %(number)s. Have they left?"
    )
    text %= {"count": len(absent), "enrolled": len(enrolled), "number": absent[0]}
    return {"stay": [], "covered": nearby, "left": absent}[reading.ask("absent", text, choices)]


def _is_whole_roster(reading: Reading, enrolled: Roster, absent: list[str]) -> bool:
    few = max(FEW_ABSENT_SHARE * len(enrolled), min(FEW_ABSENT, len(enrolled) // 5))
    sizes = Counter(entry.group for entry in enrolled.values())
    missing = Counter(enrolled[number].group for number in absent)
    lacks_a_group = any(count == sizes[group] > 1 for group, count in missing.items())
    # An absent student may be in a row that could not be read.
    lost_rows = reading.unreadable or any(question.key == "ruined" for question in reading.report.questions)
    return len(absent) <= few and not lacks_a_group and not lost_rows


def _summarise(reading: Reading, held: Roster, changed: Roster) -> None:
    joiners, movers, leavers, others = [], [], [], []
    for number, entry in changed.items():
        before, who = held.get(number), f"{number} {entry.name}".strip()
        was_enrolled = before is not None and before.is_enrolled
        if entry.is_enrolled and not was_enrolled:
            joiners.append(who)
        elif was_enrolled and not entry.is_enrolled:
            leavers.append(who)
        elif before and before.place != entry.place:
            movers.append(f"{who}: {_where(before)} → {_where(entry)}")
        else:
            others.append(who)
    reading.count(gettext_noop("Joiners"), len(joiners), joiners)
    reading.count(gettext_noop("Movers"), len(movers), movers)
    reading.count(gettext_noop("Leavers"), len(leavers), leavers)
    reading.count(gettext_noop("Other details changed"), len(others), others)


def _where(entry: Entry) -> str:
    return f"{entry.college} {entry.school_class.name if entry.school_class else ''}".strip() or "—"
