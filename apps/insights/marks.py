"""Many students' grades at once, up to the end of a round."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from apps.campus.models import Round
from apps.campus.models.students import EnrolmentQuerySet
from apps.grades.models import Transcript
from apps.grades.records import Summary
from apps.grades.standing import standing_attempts, weighted_mean
from hardship.insights.forecast import PASS_MARK


class Term(NamedTuple):
    """What is unknown is None."""

    average: float | None = None
    failed: int | None = None
    gpa: float | None = None
    rank: int | None = None


def terms_by_student(enrolments: EnrolmentQuerySet, round: Round) -> Iterator[tuple[str, dict[str, Term]]]:
    """By student number, then by term in order."""
    numbers = dict(enrolments.values_list("student", "student__number"))
    held = Transcript.objects.filter(student__in=enrolments.values("student")).order_by("student_id", "id")
    too_late = str(round.year + 1)
    for student, transcripts in groupby(held.iterator(), attrgetter("student_id")):
        if student in numbers:
            terms = _terms(list(transcripts))
            yield numbers[student], {term: terms[term] for term in sorted(terms) if term < too_late}


def _terms(transcripts: list[Transcript]) -> dict[str, Term]:
    sittings = defaultdict(list)
    for attempt in standing_attempts(transcripts):
        # A resit comes after the term, and would tell the forecast its answer.
        if not attempt.is_resit:
            sittings[attempt.term].append(attempt)
    terms = {
        term: Term(
            weighted_mean((each.mark, each.credit) for each in own),
            sum(each.mark is not None and each.mark < PASS_MARK for each in own),
            weighted_mean((each.grade_point, each.credit) for each in own),
        )
        for term, own in sittings.items()
    }
    # The registry's own figures come first.
    for summary in (Summary(*each) for transcript in transcripts for each in transcript.summaries):
        given = {name: value for name in Term._fields if (value := getattr(summary, name, None)) is not None}
        terms[summary.term] = terms.get(summary.term, Term())._replace(**given)
    return terms
