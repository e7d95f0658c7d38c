"""The choices that a page offers on a case. The service still judges whichever is made."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.campus.models import Level
from apps.review import services
from apps.review.cases import Case
from apps.review.models import Outcome, Stage

# Its value, its label and its key on the keyboard.
Option = tuple[str, str, str]
# What each outcome is called before it is done, and its key on the keyboard.
ACTIONS = {
    Outcome.SEND_BACK: (_("Send back"), "b"),
    Outcome.INVITE: (Outcome.INVITE.label, "i"),
    Outcome.DECLINED: (Outcome.DECLINED.label, "d"),
    Outcome.NO_NEED: (Outcome.NO_NEED.label, "n"),
    Outcome.LATER: (Outcome.LATER.label, "l"),
    Outcome.NOTE: (_("Note a conversation"), "t"),
    Outcome.STEP_ASIDE: (_("Step aside"), "s"),
    Outcome.REOPEN: (_("Reopen the case"), "o"),
}


@dataclass(frozen=True)
class Offer:
    """What a user may do to a case."""

    case: Case
    user: User
    levels: list[Level]

    @cached_property
    def stage(self) -> Stage | None:
        return self.case.course.stage_for(self.user)

    @property
    def rank_before(self) -> int | None:
        return self.case.rank_before(self.stage) if self.stage else None

    @property
    def seen(self) -> services.Seen:
        return services.Seen(
            self.case.version, self.case.committee.rank or 0, self.stage.number if self.stage else None
        )

    @property
    def level_options(self) -> list[Option]:
        names = {0: gettext("Not recognised"), **{level.rank: str(level) for level in self.levels}}
        return [(str(rank), name, str(rank)) for rank, name in names.items()] if self.stage else []

    @cached_property
    def other_options(self) -> list[Option]:
        case, course = self.case, self.case.course
        if course.has(Outcome.STEP_ASIDE, by=self.user):
            return []
        applies = {
            Outcome.SEND_BACK: course.may_send_back(self.user),
            Outcome.INVITE: not case.has_applied,
            Outcome.DECLINED: not case.has_applied,
            Outcome.NO_NEED: case.flags,
            Outcome.LATER: case.flags,
            Outcome.REOPEN: hasattr(case.enrolment, "listing") and not case.is_waiting,
        }
        return [
            (each.value, str(label), key) for each, (label, key) in ACTIONS.items() if applies.get(each, True)
        ]
