"""Reading a grades file, which may have a million rows."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter

from apps.campus.imports.known import leave_out_stranger
from apps.grades import cleaning
from apps.grades.columns import ranked_among
from apps.grades.records import Attempt, Summary
from apps.tables.cleaning import Unreadable
from apps.tables.mapping import Layout
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row


@dataclass
class Grades:
    attempts: list[Attempt] = field(default_factory=list)
    summaries: dict[str, Summary] = field(default_factory=dict)


class GradeRows:
    """Does the work of `Reading.rows`, but understands each repeated student and result only once."""

    def __init__(self, reading: Reading) -> None:
        self.students: dict[str, Grades] = defaultdict(Grades)
        self.strangers: dict[str, None] = {}
        self._reading = reading
        self._term = cache(cleaning.term)

    def read(self, layout: Layout) -> None:
        reading, width = self._reading, len(layout.headings)
        result_of = itemgetter(*(at for key, at in layout.columns.items() if key != "number"))
        number_at = layout.columns["number"]
        understood: dict[object, Attempt] = {}
        attempts_of: dict[str, list[Attempt]] = {}
        for line, cells in layout.sheet.records(layout.line):
            if line % 10_000 == 0:
                reading.advance(layout)
            attempt = understood.get(result_of(cells)) if len(cells) == width else None
            if attempt and cells[number_at] in attempts_of:
                reading.report.rows += 1
                attempts_of[cells[number_at]].append(attempt)
            elif row := reading.row(layout, line, cells):
                try:
                    if attempt := self._add(row):
                        understood[result_of(cells)] = attempt
                        attempts_of[cells[number_at]] = self.students[row["number"]].attempts
                except Unreadable as error:
                    reading.reject(layout, line, error)

    def _add(self, row: Row) -> Attempt | None:
        if row["number"] not in self._reading.known_numbers:
            leave_out_stranger(self._reading, row)
            self.strangers[row["number"]] = None
            return None
        term = self._term(row["year"], row["term"])
        if not row["course"]:
            self._add_summary(row, _summary(row, term))
            return None
        mark, is_resit = row["mark"] and row["mark"].value, cleaning.is_resit(row["attempt"] or "")
        attempt = Attempt(term, row["course"], row["credit"], mark, row["gpa"], is_resit, bool(row["void"]))
        self.students[row["number"]].attempts.append(attempt)
        return attempt

    def _add_summary(self, row: Row, summary: Summary) -> None:
        summaries = self.students[row["number"]].summaries
        if summaries.setdefault(summary.term, summary) == summary:
            return
        text = _(
            "Line %(line)s gives student %(number)s a second, different result for the same term. If the "
            "rows are for different courses or terms, choose those columns. Otherwise, which result counts?"
        )
        choices = {"first": _("That of the first row"), "last": _("That of the last row")}
        if self._reading.ask("twice", text % {"line": row.line, "number": row["number"]}, choices) == "last":
            summaries[summary.term] = summary


def _summary(row: Row, term: str) -> Summary:
    if row.has("course") and row["mark"]:
        raise Unreadable(_("This row has a mark but no course."))
    if row["void"]:
        raise Unreadable(_("This row is voided."))
    average = row["mark"].value if row["average"] is None and row["mark"] else row["average"]
    if (average, row["gpa"], row["rank"]) == (None, None, None):
        raise Unreadable(_("This row has no mark, GPA or rank."))
    place, of = row["rank"] or (None, None)
    return Summary(term, average, row["gpa"], place, of, ranked_among(row.layout.heading("rank")))
