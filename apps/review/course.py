"""A case's way through the stages, and the readers that other apps use. Callers check who may see it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from apps.accounts.models import User
from apps.campus.models import Enrolment
from apps.review.models import HIGHEST_STAGE, Decision, Outcome, Progress, Stage

Enrolments = Iterable[int] | QuerySet[Enrolment]


def histories(enrolments: Enrolments) -> dict[int, list[Decision]]:
    """Each case's entries, oldest first, in one query. A case with none gives an empty list."""
    found = defaultdict(list)
    entries = Decision.objects.filter(enrolment__in=enrolments).select_related("level", "actor")
    for entry in entries.order_by("version"):
        found[entry.enrolment_id].append(entry)
    return found


def standing_decisions(enrolments: Enrolments) -> dict[int, dict[int, Decision]]:
    """By enrolment ID and then `Stage.number`, the level that stands at each stage, in one query.

    Read `level` (None is *not recognised*), `reason`, `actor` and `at`. A stage is absent until it decides,
    and again once the case goes back to it. An appeal's level stands as the last stage's, with `on_appeal`.
    """
    return defaultdict(dict, {pk: _standing(history) for pk, history in histories(enrolments).items()})


def final_decision(enrolment: Enrolment) -> Decision | None:
    """The decision that is on the list, even while the case is reopened. An imported level has none."""
    return enrolment.decisions.filter(final=True).select_related("level", "actor").first()


def _standing(history: Sequence[Decision]) -> dict[int, Decision]:
    standing = {}
    for entry in history:
        if entry.outcome == Outcome.LEVEL:
            standing[entry.stage] = entry
        if entry.goes_to:
            standing = {number: each for number, each in standing.items() if number < entry.goes_to}
    return standing


@dataclass(frozen=True)
class Course:
    stages: Sequence[Stage]
    history: Sequence[Decision]
    progress: Progress | None

    @cached_property
    def standing(self) -> dict[int, Decision]:
        return _standing(self.history)

    @property
    def by_stage(self) -> list[tuple[Stage, Decision | None]]:
        return [(stage, self.standing.get(stage.number)) for stage in self.stages]

    @property
    def is_decided(self) -> bool:
        return bool(self.progress and self.progress.stage is None)

    @property
    def stage(self) -> Stage:
        """Where the case is: the first stage until someone moves it, and the last once it is decided."""
        if self.progress is None:
            return self.stages[0]
        return next((each for each in self.stages if each.number == self.progress.stage), self.stages[-1])

    @property
    def came_back(self) -> Decision | None:
        """The send-back or reopening that nobody has answered yet."""
        last = next((each for each in reversed(self.history) if each.moves), None)
        return last if last and last.outcome != Outcome.LEVEL else None

    def before(self, stage: Stage) -> Stage | None:
        return next((each for each in reversed(self.stages) if each.number < stage.number), None)

    def after(self, stage: Stage) -> Stage | None:
        return next((each for each in self.stages if each.number > stage.number), None)

    def stage_for(self, user: User) -> Stage | None:
        """The stage at which this user may give a level now, if any.

        A higher role may stand in for a lower. A stage may correct itself until the next one has decided.
        """
        if self.has(Outcome.STEP_ASIDE, by=user):
            return None
        within_reach = [self.stage] if self.is_decided else [self.stage, self.before(self.stage)]
        highest = HIGHEST_STAGE.get(user.role, 0)
        return next((each for each in within_reach if each and each.number <= highest), None)

    def may_send_back(self, user: User) -> bool:
        return not self.is_decided and self.stage_for(user) is self.stage and bool(self.before(self.stage))

    def has(self, outcome: Outcome, *, by: User) -> bool:
        return any(each.outcome == outcome and each.actor_id == by.pk for each in self.history)
