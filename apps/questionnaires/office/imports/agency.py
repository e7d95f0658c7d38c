"""An agency's list of students in special groups."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.campus.imports.into_round import RoundImporter, open_round, round_and_students, round_changed
from apps.campus.imports.known import NATIONAL_ID, leave_out_repeats
from apps.campus.models import Status, Student
from apps.campus.rounds import require_open
from apps.questionnaires.office.imports.respondents import rows_by_student
from apps.questionnaires.office.imports.spelling import NO, YES, plain, says_none
from apps.questionnaires.office.models import AgencyEntry
from apps.tables import cleaning
from apps.tables.importer import STUDENT_NUMBER, Field
from apps.tables.models import Import
from apps.tables.phrases import Phrase
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row

Entry = tuple[str, str, str]  # Student number, group and agency.

GROUP_HEADINGS = (
    *("特殊群体类型", "特殊群体类别", "特殊群体", "群体类型", "困难类型", "困难类别", "人员类别", "救助类型"),
    *("类别", "类型", "special group", "special groups", "category", "type"),
)
AGENCY_HEADINGS = ("数据来源", "认定部门", "来源部门", "认定单位", "主管部门", "来源", "source")
_NAMES_GROUP = re.compile(
    "贫|困|低保|五保|孤|残|烈|建档|抚养|低收入|poverty|allowance|orphan|disab|martyr|low.income",
    re.IGNORECASE,
)


class AgencyImporter(RoundImporter[list[Entry]]):
    title = _("Agency list")
    description = _("Students whom an agency lists in a special group. They always reach a counsellor.")
    symbol = "user-check"
    position = 47
    fields = (
        replace(STUDENT_NUMBER, required=False),
        NATIONAL_ID,
        Field("group", _("Special group"), GROUP_HEADINGS, cleaning.text(200)),
        Field("agency", _("Agency"), AGENCY_HEADINGS),
    )
    undone_in_order = False

    def missing(self, fields: Sequence[Field], found: Collection[str]) -> Collection[str]:
        return () if "number" in found or "national_id" in found else ("number",)

    def prepare(self, reading: Reading) -> list[Entry]:
        round, students = round_and_students(reading)
        rows_of: dict[Entry, list[Row]] = {}
        named = list(_numbered(reading))
        tick_columns = _tick_columns(named)
        for number, rows in rows_by_student(reading, named, students).items():
            for row in rows:
                if (group := _group(row, tick_columns)) is None:
                    reading.leave_out(row, _("This row names no special group."))
                else:
                    rows_of.setdefault((number, group, row["agency"] or ""), []).append(row)
        for rows in rows_of.values():
            leave_out_repeats(reading, rows, rows[0])
        listed = {number for number, _group, _agency in rows_of}
        earlier = AgencyEntry.objects.filter(enrolment__round=round)
        new = listed - set(earlier.values_list("enrolment__student__number", flat=True))
        groups = Counter(group for _number, group, _agency in rows_of if group).most_common()
        reading.count(
            gettext_noop("Students in special groups"), len(listed), (f"{a}: {b}" for a, b in groups)
        )
        reading.count(gettext_noop("Not on an earlier agency list"), len(new))
        return list(rows_of)

    def commit(self, actor: User, upload: Import, plan: list[Entry]) -> None:
        round = open_round(actor, upload.round_name)
        enrolments = dict(round.enrolments.values_list("student__number", "pk"))
        if any(number not in enrolments for number, _group, _agency in plan):
            raise round_changed()
        entries = (
            AgencyEntry(upload=upload, enrolment_id=enrolments[number], group=group, agency=agency)
            for number, group, agency in plan
        )
        AgencyEntry.objects.bulk_create(entries, batch_size=2000)

    def undo(self, actor: User, upload: Import) -> None:
        entries = AgencyEntry.objects.filter(upload=upload)
        if entry := entries.first():
            require_open(entry.enrolment.round)
        entries.delete()


def _numbered(reading: Reading) -> Iterator[Row]:
    """The rows, with the student number filled in where they give only a national ID."""
    holders = defaultdict(list)
    # Someone who comes back for a second degree has two numbers, of which the enrolled one is meant.
    for digest, number in Student.objects.filter(status=Status.ENROLLED).values_list(
        "national_id_digest", "number"
    ):
        holders[digest].append(number)
    unknown = len(holders.pop("", ()))
    for row in reading.rows():
        if not row["number"]:
            if not (row["national_id"] and row["national_id"].digest):
                reading.reject(row.layout, row.line, _unidentified(row))
                continue
            numbers = holders.get(row["national_id"].digest, [])
            if len(numbers) != 1:
                reading.leave_out(row, _not_found(numbers, unknown))
                continue
            row.values["number"] = numbers[0]
        yield row


def _unidentified(row: Row) -> cleaning.Unreadable:
    try:
        if row["national_id"]:
            cleaning.require_all_digits(cleaning.tidy(row.cells[row.layout.columns["national_id"]]))
    except cleaning.Ruined as ruined:
        return ruined
    return cleaning.Unreadable(_("This row has neither a student number nor a valid national ID."))


def _not_found(numbers: Sequence[str], unknown: int) -> Phrase:
    if numbers:
        return _("Several students have this national ID: %(numbers)s.") % {"numbers": ", ".join(numbers)}
    if not unknown:
        return _("No enrolled student has this national ID.")
    return _(
        "No enrolled student is known by this national ID. The roster lacks it for %(count)s of them: "
        "import a roster that has national IDs first."
    ) % {"count": unknown}


def _tick_columns(rows: Sequence[Row]) -> set[str]:
    """Headings that ask about one group, such as 是否低保, or several that name one over yes and no."""
    words = defaultdict(set)
    for row in rows:
        for heading, cell in row.others.items():
            words[heading].add(plain(cell))
    groups = list(filter(_NAMES_GROUP.search, words))
    ticked = {heading for heading in groups if words[heading] <= YES | NO | {""} and any(words[heading])}
    return {
        heading for heading in groups if heading.startswith("是否") or (heading in ticked and len(ticked) > 1)
    }


def _group(row: Row, tick_columns: Collection[str]) -> str | None:
    """From its own column, or from a yes-or-no column for each group. None if the row claims none."""
    if row["group"]:
        return None if says_none(row["group"]) else str(row["group"])
    asked = {
        heading.removeprefix("是否"): plain(cell)
        for heading, cell in row.others.items()
        if heading in tick_columns
    }
    ticked = [group for group, answer in asked.items() if answer in YES]
    if asked and all(not answer or answer in NO for answer in asked.values()):
        return None
    return "、".join(ticked)[:200]
