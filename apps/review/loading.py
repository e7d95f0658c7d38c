"""Reading cases from the database."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import F, QuerySet

from apps.accounts.models import User
from apps.campus.models import Enrolment, Level, Round
from apps.committee.listing import is_complete
from apps.committee.models import Listing
from apps.questionnaires.evidence import describe
from apps.review.cases import Case, CaseFlag, Standing
from apps.review.course import Course, histories
from apps.review.flags import Flags
from apps.review.stages import stages_of
from apps.screening.models import Result, Run

BATCH = 2000


def round_before(round: Round) -> QuerySet[Round]:
    """As a subquery."""
    return Round.objects.filter(year__lt=round.year)[:1]


def load(
    round: Round, run: Run | None, enrolment_ids: Iterable[int], viewer: User | None = None
) -> Iterator[Case]:
    """The cases in the order given, as the viewer may see them, in a fixed number of queries a batch."""
    levels = {level.rank: level for level in round.levels.all()}
    complete, words = is_complete(round), describe(round)
    enrolments = Enrolment.objects.select_related(
        "student", "college", "school_class", "listing__level", "progress"
    )
    enrolments = enrolments.annotate(application_status=F("application__status"))
    stages = stages_of(round)
    earlier = Listing.objects.filter(enrolment__round__in=round_before(round)).select_related("level")
    earlier = earlier.annotate(student=F("enrolment__student"))
    wanted = list(enrolment_ids)
    # Only a case that is opened alone shows its card figures.
    unread = ("figures", "monthly") if len(wanted) > 1 else ()
    found = (run.results if run else Result.objects.none()).defer("stand_ins", *unread)
    for start in range(0, len(wanted), BATCH):
        ids = wanted[start : start + BATCH]
        batch, flags = enrolments.in_bulk(ids), defaultdict(list)
        for pk, flag, state in Flags(round, run, ids).rows("pk"):
            flags[pk].append(CaseFlag(flag, state))
        results = {result.enrolment_id: result for result in found.filter(enrolment__in=ids)}
        students, history = [each.student_id for each in batch.values()], histories(ids)
        last = {each.student: each.level for each in earlier.filter(enrolment__student__in=students)}
        for pk in ids:
            batch[pk].round = round
            yield Case(
                batch[pk],
                _committee(batch[pk], complete),
                _suggestion(results.get(pk), levels),
                results.get(pk),
                flags[pk],
                Course(stages, history[pk], getattr(batch[pk], "progress", None)),
                batch[pk].application_status,
                last.get(batch[pk].student_id),
                len(levels),
                words,
            ).as_seen_by(viewer)


def _committee(enrolment: Enrolment, list_is_complete: bool) -> Standing:
    if not hasattr(enrolment, "listing"):
        return Standing(0 if list_is_complete else None)
    level = enrolment.listing.level
    return Standing(level.rank if level else 0, level)


def _suggestion(result: Result | None, levels: dict[int, Level]) -> Standing:
    if result is None or result.suggested_rank is None:
        return Standing(None)
    # The office may have removed its highest level since the run.
    rank = min(result.suggested_rank, len(levels))
    return Standing(rank, levels.get(rank))
