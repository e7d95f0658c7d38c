from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import STAFF, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Level
from apps.campus.rounds import require_open
from apps.committee.listing import write_decision
from apps.review import cases
from apps.review.flags import LEADING, proved_right
from apps.review.models import Decision, FlagClosure, Outcome


@dataclass(frozen=True)
class Seen:
    """What the author had before them: how many decisions, and the rank on the list (0 for none)."""

    version: int
    rank: int

    @classmethod
    def of(cls, case: cases.Case) -> "Seen":
        return cls(case.version, case.committee.rank or 0)


def open_case(actor: User, enrolment: Enrolment) -> cases.Case:
    case = _case(actor, enrolment)
    audit.record(actor, gettext_noop("Viewed a case"), enrolment)
    return case


def decide(
    actor: User, enrolment: Enrolment, seen: Seen, outcome: Outcome, reason: str, level: Level | None = None
) -> Decision:
    """Give a level or close the case's flags, unless the case has changed since `seen`."""
    if level and (outcome != Outcome.LEVEL or level.round_id != enrolment.round_id):
        raise ValueError("The level does not belong to this decision.")
    try:
        with transaction.atomic():
            require_open(enrolment.round)
            case = _case(actor, enrolment)
            if Seen.of(case) != seen:
                raise _overtaken()
            return _record(actor, case, outcome, reason.strip(), level)
    except IntegrityError:
        raise _overtaken() from None


def _record(actor: User, case: cases.Case, outcome: Outcome, reason: str, level: Level | None) -> Decision:
    if not reason and outcome != Outcome.LATER:
        raise Refusal(gettext("Give a reason. Whoever reads this case next will need it."))
    if outcome != Outcome.LEVEL and not case.flags:
        raise Refusal(gettext("This case has no flag to close."))
    decision = Decision.objects.create(
        enrolment=case.enrolment,
        version=case.version,
        outcome=outcome,
        level=level,
        reason=reason,
        # Once a flag has drawn attention to a case, whatever follows was prompted by it.
        prompted=any(flag.key in LEADING for flag in case.flags)
        or bool(case.decision and case.decision.prompted),
        run_id=case.result.run_id if case.result else None,
        actor_id=actor.pk,
    )
    listed_at_run = case.result.listed_rank if case.result else 0
    change = (level.rank if level else 0) - listed_at_run
    FlagClosure.objects.bulk_create(
        FlagClosure(decision=decision, flag=flag.key, confirmed=proved_right(flag.key, outcome, change))
        for flag in case.flags
    )
    if outcome == Outcome.LEVEL:
        write_decision(case.enrolment, level, prompted=decision.prompted)
    action = gettext_noop("Decided a level") if outcome == Outcome.LEVEL else gettext_noop("Closed a flag")
    audit.record(actor, action, case.enrolment, decision=decision.pk)
    return decision


def _case(actor: User, enrolment: Enrolment) -> cases.Case:
    require(actor, *STAFF)
    if not Enrolment.objects.visible_to(actor).filter(pk=enrolment.pk).exists():
        raise PermissionDenied
    round = enrolment.round
    return next(cases.load(round, round.runs.first(), [enrolment.pk]))


def _overtaken() -> Refusal:
    return Refusal(
        gettext(
            "This case changed while you had it open, so nothing was saved. "
            "Read its level and history, then save again if you still mean to."
        )
    )
