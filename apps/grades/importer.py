from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache

from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.campus.imports.known import leave_out_stranger, student_ids
from apps.grades import cleaning
from apps.grades.columns import FIELDS, ranked_among
from apps.grades.models import Transcript
from apps.grades.records import Attempt, Summary
from apps.tables.cleaning import Unreadable
from apps.tables.importer import Field, Importer
from apps.tables.models import Import
from apps.tables.reading import Reading, Row

_RESULTS = {"mark", "gpa", "average", "rank"}


@dataclass
class Grades:
    attempts: list[Attempt] = field(default_factory=list)
    summaries: dict[str, Summary] = field(default_factory=dict)


class GradesImporter(Importer[dict[str, Grades]]):
    title = _("Grades")
    description = _(
        "Exam results, or each student's average, GPA or rank. They never enter the need estimate."
    )
    symbol = "school"
    position = 60
    undone_in_order = False
    fields = FIELDS

    def missing(self, fields: Sequence[Field], found: Collection[str]) -> Collection[str]:
        return [*super().missing(fields, found), *([] if _RESULTS.intersection(found) else ["mark"])]

    def known_numbers(self) -> Collection[str]:
        return student_ids()

    def prepare(self, reading: Reading) -> dict[str, Grades]:
        students: dict[str, Grades] = defaultdict(Grades)
        strangers: dict[str, None] = {}
        term_of, is_resit = cache(cleaning.term), cache(cleaning.is_resit)
        for row in reading.rows():
            values = row.values
            if values["number"] not in reading.known_numbers:
                leave_out_stranger(reading, row)
                strangers[values["number"]] = None
                continue
            try:
                term = term_of(values["year"], values["term"])
                if values["course"]:
                    mark = values["mark"] and values["mark"].value
                    resit = is_resit(values["attempt"] or "")
                    attempt = Attempt(
                        term,
                        values["course"],
                        values["credit"],
                        mark,
                        values["gpa"],
                        resit,
                        bool(values["void"]),
                    )
                    students[values["number"]].attempts.append(attempt)
                else:
                    summary = _summary(row, term)
                    _add_summary(reading, row, summary, students[values["number"]])
            except Unreadable as error:
                reading.reject(row.layout, row.line, error)
        _summarise(reading, students, strangers)
        return students

    def commit(self, actor: User, upload: Import, plan: dict[str, Grades]) -> None:
        ids = student_ids()
        transcripts = (
            Transcript(
                upload_id=upload.pk,
                student_id=ids[number],
                attempts=each.attempts,
                summaries=list(each.summaries.values()),
            )
            for number, each in plan.items()
            if number in ids
        )
        Transcript.objects.bulk_create(transcripts, batch_size=1000)

    def undo(self, actor: User, upload: Import) -> None:
        Transcript.objects.filter(upload=upload).delete()


def _summary(row: Row, term: str) -> Summary:
    if row.has("course") and row["mark"]:
        raise Unreadable(gettext("This row has a mark but no course."))
    if row["void"]:
        raise Unreadable(gettext("This row is voided."))
    average = row["mark"].value if row["average"] is None and row["mark"] else row["average"]
    if (average, row["gpa"], row["rank"]) == (None, None, None):
        raise Unreadable(gettext("This row has no mark, GPA or rank."))
    place, of = row["rank"] or (None, None)
    return Summary(term, average, row["gpa"], place, of, ranked_among(row.layout.heading("rank")))


def _add_summary(reading: Reading, row: Row, summary: Summary, grades: Grades) -> None:
    if grades.summaries.setdefault(summary.term, summary) == summary:
        return
    text = gettext(
        "Line %(line)s gives student %(number)s a second, different result for the same term. If the rows "
        "are for different courses or terms, choose those columns. Otherwise, which result counts?"
    )
    choices = {"first": gettext("That of the first row"), "last": gettext("That of the last row")}
    if reading.ask("twice", text % {"line": row.line, "number": row["number"]}, choices) == "last":
        grades.summaries[summary.term] = summary


def _summarise(reading: Reading, students: dict[str, Grades], strangers: Collection[str]) -> None:
    attempts = [attempt for each in students.values() for attempt in each.attempts]
    reading.count(gettext_noop("Students with grades"), len(students))
    if attempts:
        terms = sorted({each.term for each in attempts} - {""})
        reading.count(gettext_noop("Terms"), len(terms), terms)
        reading.count(gettext_noop("Resits and retakes"), sum(each.is_resit for each in attempts))
        reading.count(
            gettext_noop("Voided results, which do not count"), sum(each.is_void for each in attempts)
        )
    if strangers:
        reading.count(gettext_noop("Students not on the roster"), len(strangers), strangers)
