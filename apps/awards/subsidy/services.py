from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import date, timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import STAFF, Role, User
from apps.accounts.refusal import Refusal
from apps.awards.models import NomineeState, OptOut, Payment, SubsidyMonth
from apps.awards.models.payments import among
from apps.awards.payments import issue
from apps.awards.subsidy.places import fill, nominees_for, withdraw
from apps.awards.turns import take_turn
from apps.campus.models import Enrolment, Round, Student
from apps.campus.rounds import require_open
from apps.cards.holdings import holdings
from apps.jobs import services as jobs
from apps.jobs.models import Job
from apps.review.routing import require_involved

JOB = "subsidy"


@dataclass(frozen=True)
class Rule:
    budget_fen: int
    fen: int = 12_000
    meals: int = 60
    cheapest_percent: int = 20
    sexes_apart: bool = False


@transaction.atomic
def start_month(actor: User, round: Round, first_day: date, rule: Rule, *, accept_gaps: bool = False) -> Job:
    require(actor, Role.OFFICE)
    first_day = first_day.replace(day=1)
    require_workable(round, first_day)
    if not 0 < rule.fen <= rule.budget_fen:
        raise Refusal(gettext("The budget must cover at least one student."))
    job = jobs.start(
        actor,
        JOB,
        key=JOB,
        round_id=round.pk,
        month=first_day.isoformat(),
        accept_gaps=accept_gaps,
        **asdict(rule),
    )
    audit.record(actor, gettext_noop("Started a month's meal subsidy"), round, job=job.pk)
    return job


def months_held() -> list[date]:
    """The first days of the finished months that the card data reaches, latest first."""
    held = holdings()
    if not (held.first_day and held.last_day):
        return []
    days = (held.first_day + timedelta(days=at) for at in range((held.last_day - held.first_day).days + 1))
    return sorted({day.replace(day=1) for day in days} - {timezone.localdate().replace(day=1)}, reverse=True)


def require_workable(round: Round, first_day: date) -> None:
    require_open(round)
    if first_day >= timezone.localdate().replace(day=1):
        raise Refusal(gettext("This month is not over yet."))
    if held := SubsidyMonth.objects.filter(first_day=first_day).first():
        if held.round != round:
            raise Refusal(gettext("This month's subsidy belongs to round %(name)s.") % {"name": held.round})
        if held.paid_fen:
            raise Refusal(gettext("This month has a payment file, so it cannot be worked out again."))


@transaction.atomic
def decide(actor: User, month: SubsidyMonth, nominee_ids: Collection[int], state: NomineeState) -> None:
    """Confirm names, strike them, or put struck ones back in line."""
    require(actor, *STAFF)
    take_turn(month)
    require_open(month.round)
    named = month.nominees.filter(pk__in=nominee_ids)
    if named.exclude(among(Enrolment.objects.visible_to(actor))).exists():
        raise PermissionDenied
    require_involved(actor, Enrolment.objects.filter(nominees__in=named))
    before, action = {
        NomineeState.CONFIRMED: (
            [NomineeState.PROPOSED],
            gettext_noop("Confirmed names for the meal subsidy"),
        ),
        NomineeState.STRUCK: (
            [NomineeState.PROPOSED, NomineeState.CONFIRMED],
            gettext_noop("Struck names from the meal subsidy"),
        ),
        NomineeState.IN_LINE: (
            [NomineeState.STRUCK],
            gettext_noop("Put names back in line for the meal subsidy"),
        ),
    }[state]
    open_to_change = nominees_for(actor, month.round).filter(
        month=month, pk__in=nominee_ids, payment=None, state__in=before
    )
    if open_to_change.update(state=state) != len(set(nominee_ids)):
        raise Refusal(gettext("This list has just changed. Nothing was saved: look at it again."))
    fill(month)
    audit.record(actor, action, month, nominees=sorted(nominee_ids))


def pay_month(actor: User, month: SubsidyMonth) -> Payment:
    require(actor, Role.OFFICE)
    # On its own, so that leavers' places pass on even if nobody turns out to be due.
    with transaction.atomic():
        take_turn(month)
        require_open(month.round)
        fill(month)
    with transaction.atomic():
        take_turn(month)
        due = nominees_for(actor, month.round).filter(month=month, state=NomineeState.CONFIRMED)
        # The card centre is told the month, and not why.
        payment = issue(actor, Payment(month=month, purpose=str(month)), due)
        SubsidyMonth.objects.filter(pk=month.pk).update(paid_fen=F("paid_fen") + payment.fen)
    return payment


@transaction.atomic
def set_opt_out(actor: User, *, opted_out: bool) -> None:
    require(actor, Role.STUDENT)
    # On PostgreSQL, this waits for a month that is being published.
    student = Student.objects.select_for_update(no_key=True).get(user=actor)
    if opted_out:
        OptOut.objects.get_or_create(student=student)
        withdraw(student)
    else:
        OptOut.objects.filter(student=student).delete()
    audit.record(actor, gettext_noop("Changed their choice about the meal subsidy"), student)
