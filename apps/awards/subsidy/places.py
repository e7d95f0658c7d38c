"""Who may hold one of a month's places. Whoever calls `fill` has taken their turn on the month."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.accounts.notifications import notify
from apps.awards.models import Nominee, NomineeState, OptOut, SubsidyMonth
from apps.awards.models.payments import among
from apps.awards.turns import take_turn
from apps.campus.models import Enrolment, Round, Status, Student
from apps.cards.credits import Credit
from apps.review.models import Outcome
from apps.review.routing import entries_by, holders


def considered(round: Round) -> QuerySet[Enrolment]:
    present = round.enrolments.current().filter(
        student__status=Status.ENROLLED, student__declined_cards=False
    )
    return present.exclude(Exists(OptOut.objects.filter(student=OuterRef("student"))))


def nominees_for(user: User, round: Round) -> QuerySet[Nominee]:
    """Those still in line are nobody's business until a place comes free."""
    own = Nominee.objects.filter(among(Enrolment.objects.visible_to(user) & considered(round)))
    return own.exclude(state=NomineeState.IN_LINE).exclude(position=None)


def to_confirm(user: User) -> Q:
    """Among `nominees_for` the user."""
    aside = entries_by(user, Outcome.STEP_ASIDE).values("enrolment")
    return Q(state=NomineeState.PROPOSED) & ~Q(enrolment__in=aside)


def fill(month: SubsidyMonth) -> None:
    """Drop those who have left or withdrawn, and give every free place to the next in line."""
    month.nominees.filter(payment=None).exclude(among(considered(month.round))).delete()
    free = (
        month.places
        - month.nominees.filter(state__in=[NomineeState.PROPOSED, NomineeState.CONFIRMED]).count()
    )
    in_line = month.nominees.filter(state=NomineeState.IN_LINE).order_by("position")
    if next_up := list(in_line.values_list("pk", flat=True)[:free]):
        Nominee.objects.filter(pk__in=next_up).update(state=NomineeState.PROPOSED)
        # As with a new case: the counsellor or, if there is none, the next role up.
        staff = holders(Enrolment.objects.filter(nominees__in=next_up), stage=1)
        notify(
            staff,
            gettext_noop("There are names for you to confirm."),
            month.get_absolute_url(),
        )


@transaction.atomic
def withdraw(student: Student) -> None:
    """Erase what the cards said about them. Only the record of money already paid stays."""
    for month in SubsidyMonth.objects.filter(nominees__enrolment__student=student).order_by("pk"):
        take_turn(month)
        own = month.nominees.filter(enrolment__student=student)
        own.filter(payment=None).delete()
        own.update(position=None, meals=None, price_fen=None, peers_price_fen=None)
        if month.round.is_open:
            fill(month)


def on_student_saved(instance: Student, **_signal: Any) -> None:
    if instance.declined_cards:
        withdraw(instance)


def paid_credits() -> list[Credit]:
    paid = Nominee.objects.exclude(payment=None).values_list(
        "enrolment__student__number", "payment__made_at", "fen"
    )
    return [(number, timezone.localdate(made_at), fen) for number, made_at, fen in paid]
