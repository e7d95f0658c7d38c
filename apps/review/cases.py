"""A case: one student in one round, with the latest run's findings and what people have decided."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext

from apps.campus.models import Enrolment, Level, Round
from apps.committee.listing import is_complete
from apps.questionnaires.evidence import describe
from apps.review.flags import OPEN, STATES, Flags
from apps.review.models import Decision
from apps.screening import wording
from apps.screening.models import Result, Run
from apps.screening.report import group_name

BATCH = 2000


@dataclass(frozen=True)
class CaseFlag:
    key: str
    state: str

    @property
    def words(self) -> wording.FlagWords:
        return wording.FLAGS[self.key]

    @property
    def is_open(self) -> bool:
        return self.state == OPEN

    @property
    def state_label(self) -> str:
        return str(STATES[self.state])


@dataclass(frozen=True)
class Standing:
    """A level, *not recognised* (rank 0), or not known (no rank)."""

    rank: int | None
    level: Level | None = None

    def __str__(self) -> str:
        if self.rank is None:
            return gettext("Not known")
        return str(self.level or gettext("Not recognised"))

    @property
    def key(self) -> str | None:
        return None if self.rank is None else self.level.name if self.level else "none"


@dataclass(frozen=True)
class Case:
    enrolment: Enrolment
    committee: Standing
    suggestion: Standing
    result: Result | None
    flags: list[CaseFlag]
    decision: Decision | None
    describe: wording.Describe

    @property
    def version(self) -> int:
        return self.decision.version + 1 if self.decision else 0

    @property
    def placement(self) -> list[str]:
        own = self.enrolment
        year = own.entry_year and group_name(str(own.entry_year))
        parts = [own.student.name and own.student.number, own.college, own.school_class, year]
        return [str(part) for part in parts if part]

    @property
    def reasons(self) -> list[wording.Reason]:
        return wording.reasons(self.result.reasons, self.describe) if self.result else []

    @property
    def checks(self) -> list[str]:
        return wording.checks(self.result.checks, self.describe) if self.result else []

    @property
    def is_screened(self) -> bool:
        return bool(self.result and self.result.rank)


def load(round: Round, run: Run | None, enrolment_ids: Iterable[int]) -> Iterator[Case]:
    """The cases in the order given, with a fixed number of queries for each batch."""
    levels = {level.rank: level for level in round.levels.all()}
    complete, flags, words = is_complete(round), Flags(round, run), describe(round)
    enrolments = Enrolment.objects.select_related("student", "college", "school_class", "listing__level")
    found = (run.results if run else Result.objects.none()).defer("figures", "monthly", "stand_ins")
    oldest_first = Decision.objects.select_related("level").reverse()
    wanted = list(enrolment_ids)
    for start in range(0, len(wanted), BATCH):
        ids = wanted[start : start + BATCH]
        batch, states = enrolments.in_bulk(ids), flags.states(ids)
        results = {result.enrolment_id: result for result in found.filter(enrolment__in=ids)}
        decisions = {each.enrolment_id: each for each in oldest_first.filter(enrolment__in=ids)}
        for pk in ids:
            yield Case(
                batch[pk],
                _committee(batch[pk], complete),
                _suggestion(results.get(pk), levels),
                results.get(pk),
                [CaseFlag(flag, state) for flag, state in states[pk].items()],
                decisions.get(pk),
                words,
            )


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
