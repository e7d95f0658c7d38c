"""What may be added to a case's history, and adding it. For the services, inside their transactions."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.campus.models import Level
from apps.committee.listing import write_decisions
from apps.committee.models import Listing
from apps.review import telling
from apps.review.cases import Case
from apps.review.flags import LEADING, proved_right
from apps.review.models import CLOSINGS, Decision, FlagClosure, Ground, Outcome, Progress, Stage

ACTIONS: dict[str, str] = {
    Outcome.LEVEL: gettext_noop("Decided a level"),
    Outcome.SEND_BACK: gettext_noop("Sent a case back"),
    Outcome.REOPEN: gettext_noop("Reopened a case"),
    Outcome.NOTE: gettext_noop("Noted a conversation"),
    Outcome.STEP_ASIDE: gettext_noop("Stepped aside from a case"),
    **dict.fromkeys(CLOSINGS, gettext_noop("Closed a flag")),
}


@dataclass(frozen=True)
class Entry:
    """A decision that has been checked and not yet saved."""

    case: Case
    decision: Decision


def level(case: Case, stage: Stage, given: Level | None, reason: str, ground: str) -> Entry:
    if given and given.round_id != case.enrolment.round_id:
        raise ValueError("The level belongs to another round.")
    rank, before = given.rank if given else 0, case.rank_before(stage)
    lowers = before is not None and rank < before
    if lowers and not (ground in Ground.values and reason.strip()):
        raise Refusal(gettext("To lower a level, choose a ground and explain it. Card spending is not one."))
    # Agreeing needs no words, and nor does recognising an applicant, whose form speaks for them.
    if not (rank == before or (rank and case.has_applied and before is None)):
        _require_reason(reason)
    following = case.course.after(stage)
    decision = Decision(
        stage=stage.number,
        outcome=Outcome.LEVEL,
        level=given,
        reason=reason.strip(),
        ground=ground if lowers else "",
        goes_to=following.number if following else None,
        final=following is None,
    )
    return Entry(case, decision)


def other(case: Case, outcome: Outcome, reason: str, goes_to: Stage | None = None) -> Entry:
    if outcome != Outcome.LATER:
        _require_reason(reason)
    stage, to = case.course.stage.number, goes_to.number if goes_to else None
    return Entry(case, Decision(stage=stage, outcome=outcome, reason=reason.strip(), goes_to=to))


def write(actor: User, entries: Sequence[Entry]) -> list[Decision]:
    """Save the entries, and all that follows from them: flags, stages, the list, the log and the news."""
    decisions = Decision.objects.bulk_create(_signed(actor, entry) for entry in entries)
    FlagClosure.objects.bulk_create(closure for entry in entries for closure in _closures(entry))
    Progress.objects.bulk_create(
        (_progress(entry) for entry in entries if entry.decision.moves),
        update_conflicts=True,
        unique_fields=["enrolment"],
        update_fields=["stage", "agreed_rank"],
    )
    write_decisions(
        Listing(enrolment_id=each.enrolment_id, level=each.level, prompted=each.prompted)
        for each in decisions
        if each.final
    )
    for each in decisions:
        audit.record(actor, ACTIONS[each.outcome], each.enrolment, decision=each.pk)
    telling.tell_of(actor, decisions, {each.case.enrolment.pk for each in entries if each.case.is_waiting})
    return decisions


def _signed(actor: User, entry: Entry) -> Decision:
    case, decision = entry.case, entry.decision
    decision.enrolment, decision.version, decision.actor_id = case.enrolment, case.version, actor.pk
    decision.run_id = case.result.run_id if case.result else None
    # Once a flag has drawn attention to a case, whatever follows was prompted by it.
    decision.prompted = any(flag.key in LEADING for flag in case.flags) or any(
        each.prompted for each in case.course.history
    )
    return decision


def _progress(entry: Entry) -> Progress:
    decision, standing = entry.decision, entry.case.course.standing
    agreed = decision.outcome == Outcome.LEVEL and all(
        each.rank == decision.rank for number, each in standing.items() if number < decision.stage
    )
    rank = decision.rank if agreed else None
    return Progress(enrolment=decision.enrolment, stage=decision.goes_to, agreed_rank=rank)


def _closures(entry: Entry) -> list[FlagClosure]:
    case, decision = entry.case, entry.decision
    if decision.outcome not in (Outcome.LEVEL, *CLOSINGS):
        return []
    change = decision.rank - (case.result.listed_rank if case.result else 0)
    outcome = Outcome(decision.outcome)
    return [
        FlagClosure(decision=decision, flag=flag.key, confirmed=proved_right(flag.key, outcome, change))
        for flag in case.flags
    ]


def _require_reason(reason: str) -> None:
    if not reason.strip():
        raise Refusal(gettext("Give a reason. Whoever reads this case next will need it."))
