"""The public notice: who is on it, and who may read it."""

from collections.abc import Collection
from datetime import date, datetime, time

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Round
from apps.campus.rounds import require_open
from apps.outcomes import results
from apps.outcomes.models import Circle, Detail, Notice, Release

MOST_DAYS = 30


def publishable(round: Round) -> QuerySet[Enrolment]:
    """Recognised applicants. Whoever was helped without asking never agreed to be named."""
    # Found by their levels, which spares reading every student.
    return Enrolment.objects.current().filter(results.APPLIED, listing__level__in=round.levels.all())


@transaction.atomic
def post(actor: User, round: Round, circle: Circle, details: Collection[str], last_day: date) -> Notice:
    """Also releases the results, so that nobody learns their own from a classmate."""
    require(actor, Role.OFFICE)
    require_open(round)
    if not 0 < (last_day - timezone.localdate()).days <= MOST_DAYS:
        raise Refusal(gettext("Choose a last day from tomorrow to 30 days from now."))
    results.release(actor, round)
    Release.objects.select_for_update().get(round=round)
    if round.notices.up().exists():
        raise Refusal(gettext("A notice is already up. Take it down before posting another."))
    named = list(publishable(round).values_list("pk", flat=True))
    if not named:
        raise Refusal(gettext("No applicant has been recognised yet, so there is nobody to name."))
    notice = round.notices.create(
        circle=circle,
        details=[detail for detail in Detail.values if detail in details],
        ends_at=timezone.make_aware(datetime.combine(last_day, time.max)),
    )
    notice.named.add(*named)
    audit.record(actor, gettext_noop("Posted a notice"), notice, students=len(named), circle=circle)
    return notice


@transaction.atomic
def take_down(actor: User, notice: Notice) -> None:
    require(actor, Role.OFFICE)
    if Notice.objects.up().filter(pk=notice.pk).update(ends_at=timezone.now()):
        audit.record(actor, gettext_noop("Took down a notice"), notice)


def readable(user: User, notice: Notice) -> QuerySet[Enrolment]:
    """Those on the notice who share its circle with the reader, or with a student in the reader's care."""
    own = notice.round.enrolments.visible_to(user).current()
    if not (Notice.objects.up().filter(pk=notice.pk).exists() and own.exists()):
        return Enrolment.objects.none()
    named = publishable(notice.round).filter(notices=notice)
    if notice.circle == Circle.UNIVERSITY or user.is_office:
        return named
    unit = "school_class" if notice.circle == Circle.CLASS else "college"
    return named.filter(Q(pk__in=own) | Q((f"{unit}__in", own.values(unit))))


def up_for(user: User, round: Round) -> Notice | None:
    notice = round.notices.up().first()
    return notice if notice and readable(user, notice).exists() else None
