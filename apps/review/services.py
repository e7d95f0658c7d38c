"""What a member of staff can do to one case. `batch` does it to many, and `course` reads the results."""

from collections.abc import Collection
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import STAFF, Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Level, Round
from apps.campus.rounds import hold_open
from apps.review import cases, entries, loading
from apps.review.entries import Entry
from apps.review.models import Decision, Outcome


@dataclass(frozen=True)
class Seen:
    """What the author had before them: how many entries, the rank on the list (0 for none), and the stage."""

    version: int
    rank: int
    # The stage that they meant to decide at, if they say. The office may have changed the stages since.
    stage: int | None = None

    @classmethod
    def of(cls, case: cases.Case) -> "Seen":
        return cls(case.version, case.committee.rank or 0)


def open_case(actor: User, enrolment: Enrolment) -> cases.Case:
    case = _case(actor, enrolment)
    audit.record(actor, gettext_noop("Viewed a case"), enrolment)
    return case.as_seen_by(actor)


@transaction.atomic
def decide(
    actor: User,
    enrolment: Enrolment,
    seen: Seen,
    outcome: Outcome,
    reason: str,
    level: Level | None = None,
    ground: str = "",
) -> Decision:
    """Add an entry to the case, unless it has changed since `seen`.

    A level is given at the stage that the case is at, and only the last stage's goes on the list. Lowering
    one takes a `Ground`. The other outcomes close flags, send the case back, note a talk or step aside.
    """
    entry = checked(actor, _held_case(actor, enrolment), seen, outcome, reason, level, ground)
    return entries.write(actor, [entry])[0]


@transaction.atomic
def set_final_level(
    actor: User, enrolment: Enrolment, level: Level | None, reason: str, ground: str = ""
) -> Decision:
    """Put an appeal's answer on the list, wherever the case is. The caller checks who may answer it.

    The level stands as the last stage's, and earlier entries stay. Lowering one takes a `Ground`.
    """
    case = _held_case(actor, enrolment)
    _require_involved(actor, case)
    entry = entries.level(case.as_if_decided(), case.course.stages[-1], level, reason, ground)
    entry.decision.on_appeal = True
    return entries.write(actor, [entry])[0]


@transaction.atomic
def reopen_case(actor: User, enrolment: Enrolment, reason: str) -> Decision:
    """Start the case again at the first stage. Its level stays on the list until the last stage decides."""
    case = _held_case(actor, enrolment)
    return entries.write(actor, [checked(actor, case, Seen.of(case), Outcome.REOPEN, reason)])[0]


def checked(
    actor: User,
    case: cases.Case,
    seen: Seen,
    outcome: Outcome,
    reason: str,
    level: Level | None = None,
    ground: str = "",
) -> Entry:
    """The entry that `decide` would write, or a refusal that says why not."""
    if level and outcome != Outcome.LEVEL:
        raise ValueError("The level does not belong to this decision.")
    course, stage = case.course, case.course.stage_for(actor)
    _require_involved(actor, case)
    if Seen(seen.version, seen.rank) != Seen.of(case) or seen.stage not in (None, stage and stage.number):
        raise Refusal(
            gettext(
                "This case changed while you had it open, so nothing was saved. "
                "Read its level and history, then save again if you still mean to."
            )
        )
    match outcome:
        case Outcome.LEVEL:
            if stage is None:
                raise Refusal(gettext("This case is with “%(stage)s” now.") % {"stage": course.stage})
            return entries.level(case, stage, level, reason, ground)
        case Outcome.SEND_BACK:
            if not course.may_send_back(actor):
                raise Refusal(gettext("Only the stage that a case is waiting at can send it back."))
            return entries.other(case, outcome, reason, course.before(course.stage))
        case Outcome.REOPEN:
            return entries.other(case, outcome, reason, course.stages[0])
        case Outcome.STEP_ASIDE if actor.is_office and not _another_admin(actor, case):
            raise Refusal(gettext("Nobody else could decide this case. Add another office admin first."))
        case Outcome.INVITE if case.has_applied:
            raise Refusal(gettext("This student has already applied."))
        case Outcome.NO_NEED | Outcome.LATER if not case.flags:
            raise Refusal(gettext("This case has no flag to close."))
    return entries.other(case, outcome, reason)


def whole_cases(actor: User, round: Round, ids: Collection[int]) -> dict[int, cases.Case]:
    """Those of the cases that the actor may see, with nothing hidden: for deciding, never for showing."""
    require(actor, *STAFF)
    own = Enrolment.objects.visible_to(actor).filter(round=round, pk__in=ids).values_list("pk", flat=True)
    run = round.runs.defer("report").first()
    return {case.enrolment.pk: case for case in loading.load(round, run, own, User.operator())}


def _held_case(actor: User, enrolment: Enrolment) -> cases.Case:
    hold_open(enrolment.round)
    return _case(actor, enrolment)


def _case(actor: User, enrolment: Enrolment) -> cases.Case:
    if case := whole_cases(actor, enrolment.round, [enrolment.pk]).get(enrolment.pk):
        return case
    raise PermissionDenied


def _require_involved(actor: User, case: cases.Case) -> None:
    if case.course.has(Outcome.STEP_ASIDE, by=actor):
        raise Refusal(gettext("You have stepped aside from this case."))


def _another_admin(actor: User, case: cases.Case) -> bool:
    admins = User.objects.filter(role=Role.OFFICE, is_active=True)
    return any(each != actor and not case.course.has(Outcome.STEP_ASIDE, by=each) for each in admins)
