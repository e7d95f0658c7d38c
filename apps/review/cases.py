"""A case: one student in one round, with the latest run's findings and what people have decided."""

from copy import copy
from dataclasses import dataclass, replace

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.campus.models import Enrolment, Level, Round
from apps.questionnaires.models import COUNTED, Status
from apps.review.course import Course
from apps.review.flags import LEADING, OPEN, STATES
from apps.review.models import CLOSINGS, Decision, Outcome, Progress, Stage
from apps.screening import wording
from apps.screening.labels import group_name
from apps.screening.models import Result

# Stands in for the flags that point one way, while suggestions are hidden.
LOOK = "look"
LOOK_WORDS = replace(
    wording.FLAGS[LEADING[0]],
    label=_("Worth a look"),
    meaning=_("The screening says why once you have given your own level."),
    symbol="eye",
)


@dataclass(frozen=True)
class CaseFlag:
    key: str
    state: str

    @property
    def words(self) -> wording.FlagWords:
        return LOOK_WORDS if self.key == LOOK else wording.FLAGS[self.key]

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
    course: Course
    # The application's status, and the level in the round before.
    application: str | None
    last_round: Level | None
    top_rank: int
    describe: wording.Describe
    is_veiled: bool = False

    @property
    def version(self) -> int:
        return len(self.course.history)

    @property
    def decision(self) -> Decision | None:
        """The last level given or flag closed."""
        history = reversed(self.course.history)
        return next((each for each in history if each.outcome in (Outcome.LEVEL, *CLOSINGS)), None)

    @property
    def has_applied(self) -> bool:
        return self.application in COUNTED

    @property
    def is_waiting(self) -> bool:
        """For a stage's level. `routing.waiting_at` says the same in SQL."""
        if self.course.progress:
            return not self.course.is_decided
        return self.has_applied and not hasattr(self.enrolment, "listing")

    @property
    def caution(self) -> str:
        """What a reviewer must know before passing the case on."""
        if self.enrolment.has_left:
            return self.enrolment.get_status_display()
        if self.application in (Status.RETURNED, Status.WITHDRAWN):
            return str(Status(self.application).label)
        return ""

    def rank_before(self, stage: Stage) -> int | None:
        """What a level at this stage would replace: an earlier stage's, the list's or last round's."""
        earlier = [each for number, each in sorted(self.course.standing.items()) if number < stage.number]
        if earlier and not self.course.is_decided:
            return earlier[-1].rank
        if hasattr(self.enrolment, "listing"):
            return self.committee.rank
        # The office may have fewer levels now.
        return min(self.last_round.rank, self.top_rank) if self.last_round else None

    def as_if_decided(self) -> "Case":
        return replace(self, course=replace(self.course, progress=Progress(stage=None)))

    def as_seen_by(self, viewer: User | None) -> "Case":
        """Without the run's opinion, if the office hides it and the viewer has given no level."""
        if not hides_suggestions(self.enrolment.round, viewer):
            return self
        if viewer and self.course.has(Outcome.LEVEL, by=viewer):
            return self
        result = copy(self.result)
        if result:
            result.need = result.rank = result.suggested_rank = result.second_opinion = None
            result.reasons = []
        flags = [CaseFlag(LOOK, flag.state) for flag in self.flags if flag.key in LEADING][:1]
        flags += [flag for flag in self.flags if flag.key not in LEADING]
        return replace(self, suggestion=Standing(None), result=result, flags=flags, is_veiled=True)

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


def hides_suggestions(round: Round, viewer: User | None) -> bool:
    """The command line reviews nothing, so nothing is hidden from it."""
    return round.hide_suggestions and round.is_open and (viewer is None or viewer.pk is not None)
