from collections import Counter, defaultdict
from datetime import date
from statistics import fmean
from typing import Any

import pandas as pd
from django.utils.translation import gettext, gettext_noop

from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Round, Student
from apps.insights.figures import MEASURE
from apps.insights.forecast.withdrawal import erase_card_findings
from apps.insights.habits import habits_of
from apps.insights.marks import Term, terms_by_student
from apps.insights.models import Outlook, StudyMeasures, Topic
from apps.insights.services import publishing, scope_of_job
from apps.jobs.work import Work
from hardship.insights.forecast import AVERAGE, FEWEST_STUDENTS, Forecast, forecast_averages

# Nothing about money: the forecast must not become a second estimate of need.
ROUTINE = ("breakfast_visits", "first_meal_hour", "breakfast_entropy", "library_visits", "active_share")
# A term is still being graded while it has under this share of the fullest term's students.
GRADED_SHARE = 0.5

Histories = dict[str, dict[str, Term]]


def calculate(work: Work, round_id: int, viewer_id: int | None) -> None:
    scope = scope_of_job(Topic.FORECAST, round_id, viewer_id)
    round = scope.round
    work.progress(0, gettext_noop("Reading grades"))
    histories = dict(terms_by_student(Enrolment.objects.filter(round=round).current(), round))
    terms = _graded_terms(histories)[-2:]
    found = None
    if len(terms) == 2:
        work.progress(0.1, gettext_noop("Measuring how students live"))
        before, now = (_features(round, histories, term) for term in terms)
        work.progress(0.5, gettext_noop("Learning from earlier terms"))
        found = forecast_averages(
            before, now[AVERAGE], now, ROUTINE, progress=lambda done: work.progress(0.5 + done / 2)
        )
    if found is None:
        message = gettext(
            "A forecast needs marks or averages for two terms in a row, for %(count)s students or more. "
            "The aid office needs to import them, with a column for the term."
        )
        raise Refusal(message % {"count": FEWEST_STUDENTS})

    work.progress(0.9, gettext_noop("Saving the results"))
    outlooks = _outlooks(round, found)
    with publishing(work, scope, {"terms": terms, "offered": found.offered, "used": found.used}):
        # On PostgreSQL, the locks make a withdrawal under way wait for these rows, or these for it.
        list(Student.objects.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        own = Outlook.objects.filter(enrolment__round=round)
        own.delete()
        Outlook.objects.bulk_create(outlooks, batch_size=1000)
        erase_card_findings(own.filter(enrolment__student__declined_cards=True))


def _graded_terms(histories: Histories) -> list[str]:
    """Autumn and spring terms in order or, if the registry reports by the year, whole years."""
    counts = Counter(
        term
        for terms in histories.values()
        for term, own in terms.items()
        if term and own.average is not None
    )
    graded = sorted(term for term, count in counts.items() if count >= GRADED_SHARE * max(counts.values()))
    halves = [term for term in graded if _half(term) in ("1", "2")]
    return halves if len(halves) > 1 else [term for term in graded if not _half(term)]


def _half(term: str) -> str:
    return term[len("2024-2025-") :]


def _dates(term: str) -> tuple[date, date]:
    year, half = int(term[:4]), _half(term)
    first = date(year + 1, 2, 1) if half == "2" else date(year, 9, 1)
    return first, date(year + 1, 1, 31) if half == "1" else date(year + 1, 8, 31)


def _features(round: Round, histories: Histories, term: str) -> pd.DataFrame:
    """Only what was known when this term ended."""
    rows = {}
    for number, terms in histories.items():
        if term in terms:
            earlier = [
                own.average for key, own in terms.items() if "" < key < term and own.average is not None
            ]
            rows[number] = (terms[term].average, fmean(earlier) if earlier else None, terms[term].failed)
    grades = pd.DataFrame(list(rows.values()), list(rows), [AVERAGE, "earlier", "failed"], dtype=float)
    routine = habits_of(Enrolment.objects.filter(round=round).current(), round, _dates(term), ROUTINE)
    return grades.join(routine).join(_measures(term))


def _measures(term: str) -> pd.DataFrame:
    held: dict[str, dict[str, float]] = defaultdict(dict)
    for number, terms in StudyMeasures.objects.values_list("student__number", "terms").iterator():
        held[number] |= terms.get(term, {})
    return pd.DataFrame(list(held.values()), list(held), dtype=float).sort_index(axis=1).add_prefix(MEASURE)


def _outlooks(round: Round, found: Forecast) -> list[Outlook]:
    ids = dict(round.enrolments.values_list("student__number", "pk"))
    students, misses, without = map(_by_student, (found.students, found.misses.abs(), found.without_private))
    return [
        Outlook(enrolment_id=ids[number], without_cards=without.get(number), **own, **misses.get(number, {}))
        for number, own in students.items()
        if number in ids
    ]


def _by_student(table: pd.DataFrame) -> dict[Any, Any]:
    return table.to_dict("index")
