"""How a student is doing in their studies, for a person to read. It never enters the need estimate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from apps.campus.models import Enrolment
from apps.grades.models import Peers, Transcript
from apps.grades.records import Attempt, Summary


@dataclass(frozen=True)
class Standing:
    """Whatever is unknown is None."""

    average: float | None  # Out of 100.
    gpa: float | None
    rank: int | None
    rank_of: int | None
    rank_among: Peers | None


def grades_held() -> bool:
    return Transcript.objects.exists()


def grade_standing(enrolment: Enrolment) -> Standing | None:
    """From the terms up to the end of the enrolment's round. The registry's own figures come first."""
    transcripts = list(Transcript.objects.filter(student=enrolment.student_id))
    too_late = str(enrolment.round.year + 1)
    results = [each for each in standing_attempts(transcripts) if each.term < too_late]
    summaries = [Summary(*each) for transcript in reversed(transcripts) for each in transcript.summaries]
    # One without a term is taken to be current.
    latest_first = sorted(
        (each for each in summaries if each.term < too_late),
        key=lambda each: each.term or too_late,
        reverse=True,
    )
    averages = [each.average for each in latest_first] + [
        weighted_mean((each.mark, each.credit) for each in _best(results))
    ]
    gpas = [each.gpa for each in latest_first] + [
        weighted_mean((each.grade_point, each.credit) for each in _best(results))
    ]
    average, gpa = (next((each for each in known if each is not None), None) for known in (averages, gpas))
    if ranked := next((each for each in latest_first if each.rank), None):
        return Standing(
            average, gpa, ranked.rank, ranked.rank_of, Peers(ranked.rank_among) if ranked.rank_among else None
        )
    return None if average is None and gpa is None else Standing(average, gpa, None, None, None)


def standing_attempts(transcripts: Sequence[Transcript]) -> list[Attempt]:
    """The attempts that stand. A later file replaces an earlier one's record of the same sitting."""
    sittings: dict[tuple[str, str, bool], list[Attempt]] = {}
    for transcript in transcripts:
        own: dict[tuple[str, str, bool], list[Attempt]] = {}
        for attempt in map(Attempt._make, transcript.attempts):
            own.setdefault((attempt.term, attempt.course, attempt.is_resit), []).append(attempt)
        sittings |= own
    return [attempt for key in sorted(sittings) for attempt in sittings[key] if not attempt.is_void]


def _best(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Each course's best attempt. A course may run every term, but a resit belongs with its latest run."""
    courses: dict[tuple[str, str], list[Attempt]] = {}
    latest_run: dict[str, str] = {}
    for attempt in attempts:
        if not attempt.is_resit or attempt.course not in latest_run:
            latest_run[attempt.course] = attempt.term
        courses.setdefault((attempt.course, latest_run[attempt.course]), []).append(attempt)
    return [
        max(tries, key=lambda each: (each.mark is not None, each.mark or 0, each.grade_point or 0))
        for tries in courses.values()
    ]


def weighted_mean(values_and_credits: Iterable[tuple[float | None, float | None]]) -> float | None:
    weighted = [
        (value, 1 if credit is None else credit) for value, credit in values_and_credits if value is not None
    ]
    total = sum(weight for _value, weight in weighted)
    return round(sum(value * weight for value, weight in weighted) / total, 2) if total else None
