"""Services that give and take back awards. The database itself refuses an overdraft or a second award."""

from collections.abc import Collection

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.awards.models import HOLDS_A_PLACE, Award, AwardState, Programme, Quota
from apps.awards.programmes import begin_change
from apps.awards.proposal import Line, college_names, digest, propose
from apps.awards.telling import tell_of
from apps.campus.models import Enrolment
from apps.committee.models import Listing
from apps.review.routing import require_involved


@transaction.atomic
def approve(
    actor: User, programme: Programme, seen: str, *, only: int | None = None, chosen: Collection[int] = ()
) -> int:
    """Approve those inside the line, in every college or in the one whose `Line.key` is `only`.

    `seen` is the digest of the proposal that the actor saw, and `chosen` their choice among the tied.
    """
    begin_change(actor, programme)
    require_involved(actor, Enrolment.objects.filter(pk__in=chosen))
    lines = propose(programme, only=only)
    if digest(lines) != seen or not set(chosen) <= {
        each.enrolment_id for line in lines for each in line.tied
    }:
        raise Refusal(
            gettext(
                "A level, a share or an award has changed since you opened this proposal. Nothing was "
                "approved: look at it again."
            )
        )
    awards = [award for line in lines for award in _approve_line(programme, line, set(chosen))]
    if not awards:
        raise Refusal(gettext("There is nobody to approve."))
    ids = [award.pk for award in awards]
    audit.record(actor, gettext_noop("Approved awards"), programme, awards=ids, chosen=sorted(chosen))
    tell_of(pk__in=ids)
    return len(awards)


@transaction.atomic
def add_by_hand(actor: User, programme: Programme, enrolment: Enrolment, tier_id: int, reason: str) -> Award:
    """Whatever the student's level, but within their college's share."""
    begin_change(actor, programme)
    _check(actor, programme, enrolment, reason)
    if not (tier := programme.tiers.filter(pk=tier_id).first()):
        raise Refusal(gettext("Someone has just removed this. Nothing was changed."))
    award = Award(
        enrolment=enrolment,
        tier=tier,
        fen=tier.fen,
        level_id=_level_id(enrolment),
        by_hand=True,
        reason=reason,
    )
    _grant(programme, enrolment.college_id, [award])
    audit.record(actor, gettext_noop("Added an award by hand"), award)
    tell_of(pk=award.pk)
    return award


@transaction.atomic
def pass_over(actor: User, programme: Programme, enrolment: Enrolment, reason: str) -> None:
    """Leave a student out of the proposal, as when they decline. They can still be added by hand."""
    begin_change(actor, programme)
    _check(actor, programme, enrolment, reason)
    award, _created = programme.awards.update_or_create(
        enrolment=enrolment, state=AwardState.PASSED_OVER, defaults={"fen": 0, "reason": reason}
    )
    audit.record(actor, gettext_noop("Passed a student over"), award)


@transaction.atomic
def revoke(actor: User, award: Award, reason: str) -> None:
    """An unpaid award frees its place. A paid one stays spent, and stays in its payment file."""
    begin_change(actor, award.programme)
    require_involved(actor, Enrolment.objects.filter(awards=award))
    _require_reason(reason)
    if (
        not Award.objects.approved()
        .filter(pk=award.pk)
        .update(state=AwardState.REVOKED, revoked_because=reason)
    ):
        raise Refusal(gettext("This award has already been revoked."))
    award.refresh_from_db()
    if award.payment_id is None:
        Quota.objects.filter(awards=award).update(used=F("used") - award.programme.cost(award.fen))
    audit.record(actor, gettext_noop("Revoked an award"), award)
    tell_of(pk=award.pk)


@transaction.atomic
def keep(actor: User, award: Award, seen_level_id: int | None) -> None:
    """Let an award stand although the student's level has changed, or they have left."""
    begin_change(actor, award.programme)
    require_involved(actor, Enrolment.objects.filter(awards=award))
    enrolment = Enrolment.objects.select_related("student").get(awards=award)
    if _level_id(enrolment) != seen_level_id or not Award.objects.approved().filter(pk=award.pk).update(
        level=seen_level_id, kept_after_leaving=enrolment.student.has_left
    ):
        raise Refusal(gettext("This award or its student's level has just changed. Look at it again."))
    audit.record(actor, gettext_noop("Kept an award after a change"), award, level=seen_level_id)


def _approve_line(programme: Programme, line: Line, chosen: set[int]) -> list[Award]:
    picked = [each for each in line.tied if each.enrolment_id in chosen]
    if len(picked) > line.tied_places:
        raise Refusal(
            gettext("Choose at most %(places)s of the tied students.") % {"places": line.tied_places}
        )
    awards = [
        Award(enrolment_id=each.enrolment_id, tier=each.tier, fen=each.tier.fen, level=each.level)
        for each in line.inside + picked
    ]
    if awards:
        _grant(programme, line.college_id, awards)
    return awards


def _grant(programme: Programme, college_id: int | None, awards: list[Award]) -> None:
    cost = sum(programme.cost(award.fen) for award in awards)
    quota = programme.quotas.filter(college=college_id)
    if not quota.filter(used__lte=F("share") - cost).update(used=F("used") + cost):
        message = gettext("Too little is left in the share of “%(college)s”. Change the split first.")
        raise Refusal(message % {"college": college_names()[college_id]})
    charged = quota.get()
    for award in awards:
        award.programme, award.quota = programme, charged
    try:
        Award.objects.bulk_create(awards, batch_size=1000)
    except IntegrityError:
        raise _already_awarded() from None


def _check(actor: User, programme: Programme, enrolment: Enrolment, reason: str) -> None:
    require_involved(actor, Enrolment.objects.filter(pk=enrolment.pk))
    _require_reason(reason)
    if enrolment.round_id != programme.round_id or enrolment.has_left:
        raise Refusal(gettext("No enrolled student in this round has this number."))
    if programme.awards.filter(HOLDS_A_PLACE, enrolment=enrolment).exists():
        raise _already_awarded()


def _already_awarded() -> Refusal:
    return Refusal(gettext("This student already has this award, or has been paid it."))


def _require_reason(reason: str) -> None:
    if not reason.strip():
        raise Refusal(gettext("Give a reason."))


def _level_id(enrolment: Enrolment) -> int | None:
    return Listing.objects.filter(enrolment=enrolment).values_list("level", flat=True).first()
