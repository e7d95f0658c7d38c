"""Cases as a table: keys for programs, words for people."""

from collections.abc import Sequence

from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.review import cases, loading
from apps.review.queue import Queue
from apps.tables.export import Column, Table


def results_table(queue: Queue, view: str, *, in_words: bool) -> Table:
    ids = list(queue.ids(view))
    audit.record(queue.user, gettext_noop("Exported results"), queue.round, rows=len(ids))
    row = _in_words if in_words else _in_keys
    return Table(
        _columns(),
        (row(case) + _context(case) for case in loading.load(queue.round, queue.run, ids, queue.user)),
    )


def _columns() -> Sequence[Column]:
    return [
        Column("student_id", gettext("Student number")),
        Column("committee_level", gettext("Committee's level")),
        Column("need", gettext("Need")),
        Column("rank", gettext("Rank")),
        Column("suggested_level", gettext("Suggested level")),
        Column("flags", gettext("Flags")),
        Column("evidence", gettext("Evidence")),
        Column("assessed", gettext("Assessed")),
        Column("reasons", gettext("Reasons")),
        Column("decision", gettext("Last decision")),
        Column("name", gettext("Name")),
        Column("college", gettext("College")),
        Column("class", gettext("Class")),
        Column("entry_year", gettext("Year of entry")),
        Column("points", gettext("Points")),
    ]


def _in_keys(case: cases.Case) -> list[object]:
    result = case.result
    return [
        case.enrolment.student.number,
        case.committee.key,
        *_estimate(case),
        case.suggestion.key,
        [flag.key for flag in case.flags],
        result and result.evidence,
        result and ("true" if result.assessed else "false"),
        [str(reason) for reason in case.reasons],
        case.decision and case.decision.outcome,
    ]


def _in_words(case: cases.Case) -> list[object]:
    result = case.result
    evidence = {"cards": gettext("Cards"), "answers": gettext("Application")}
    return [
        case.enrolment.student.number,
        str(case.committee) if case.committee.key else None,
        *_estimate(case),
        str(case.suggestion) if case.suggestion.key else None,
        [str(flag.words.label) for flag in case.flags],
        result and [evidence[kind] for kind in result.evidence],
        result and (gettext("Yes") if result.assessed else gettext("No")),
        [str(reason) for reason in case.reasons],
        case.decision and str(case.decision),
    ]


def _estimate(case: cases.Case) -> list[object]:
    if case.result is None:
        return [None, None]
    return [case.result.need and round(case.result.need, 6), case.result.rank]


def _context(case: cases.Case) -> list[object]:
    enrolment = case.enrolment
    college, school_class = enrolment.college, enrolment.school_class
    return [
        enrolment.student.name,
        college and college.name,
        school_class and school_class.name,
        enrolment.entry_year,
        case.result and case.result.points,
    ]
