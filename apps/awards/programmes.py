"""Services that set up programmes and split them among colleges."""

from collections.abc import Sequence

from django.db import IntegrityError, transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.awards.models import Programme, Quota, Tier
from apps.awards.proposal import Shares, college_names, proportional_split
from apps.awards.turns import take_turn
from apps.campus.models import Round
from apps.campus.rounds import require_open


@transaction.atomic
def create_programme(actor: User, programme: Programme, tiers: Sequence[Tier]) -> Programme:
    require(actor, Role.OFFICE)
    require_open(programme.round)
    _save(programme, tiers)
    Quota.objects.bulk_create(
        Quota(programme=programme, college_id=college, share=share)
        for college, share in proportional_split(programme, programme.total).items()
    )
    audit.record(actor, gettext_noop("Created a programme"), programme)
    return programme


@transaction.atomic
def change_programme(
    actor: User, programme: Programme, tiers: Sequence[Tier], *, name: str, by_points: bool
) -> None:
    begin_change(actor, programme)
    amounts = {tier.pk: tier.fen for tier in tiers}
    for given in programme.tiers.filter(awards__isnull=False).distinct():
        if amounts.get(given.pk) != given.fen:
            message = gettext(
                "“%(tier)s” has been awarded, so it must stay, with its amount. Add another tier."
            )
            raise Refusal(message % {"tier": given})
    programme.tiers.exclude(pk__in=[pk for pk in amounts if pk]).delete()
    programme.name, programme.by_points = name, by_points
    _save(programme, tiers)
    audit.record(actor, gettext_noop("Changed a programme"), programme)


@transaction.atomic
def remove_programme(actor: User, programme: Programme) -> None:
    begin_change(actor, programme)
    if programme.awards.exists():
        raise Refusal(gettext("A programme with decisions about students cannot be removed."))
    audit.record(actor, gettext_noop("Removed a programme"), programme)
    programme.delete()


@transaction.atomic
def save_split(actor: User, programme: Programme, total: int, shares: Shares) -> None:
    """A college that `shares` leaves out keeps its share. What is not shared out stays with the office."""
    begin_change(actor, programme)
    for college, share in shares.items():
        quota, _created = programme.quotas.filter(college=college).get_or_create(
            defaults={"programme": programme, "college_id": college, "share": 0}
        )
        if not Quota.objects.filter(pk=quota.pk, used__lte=share).update(share=share):
            message = gettext("%(college)s has already been awarded more than that share.")
            raise Refusal(message % {"college": college_names()[college]})
    if sum(programme.quotas.values_list("share", flat=True)) > total:
        raise Refusal(gettext("The shares add up to more than the total."))
    programme.total = total
    programme.save(update_fields=["total"])
    audit.record(actor, gettext_noop("Split a programme among colleges"), programme, total=total)


def earlier_programmes(round: Round) -> list[Programme]:
    """Those of the last round that had any, less the names that this round already has."""
    last = Round.objects.up_to(round).exclude(pk=round.pk).filter(programmes__isnull=False).first()
    return list(last.programmes.exclude(name__in=round.programmes.values("name"))) if last else []


@transaction.atomic
def copy_programmes(actor: User, round: Round) -> list[Programme]:
    """Tiers and totals carry over. The split is proposed afresh, since colleges change."""
    require(actor, Role.OFFICE)
    levels = {level.rank: level for level in round.levels.all()}
    return [
        create_programme(
            actor,
            Programme(round=round, name=old.name, unit=old.unit, total=old.total, by_points=old.by_points),
            [
                Tier(name=tier.name, fen=tier.fen, level=levels.get(tier.level.rank) if tier.level else None)
                for tier in old.tiers.select_related("level")
            ],
        )
        for old in earlier_programmes(round)
    ]


def begin_change(actor: User, programme: Programme) -> None:
    require(actor, Role.OFFICE)
    take_turn(programme)
    require_open(programme.round)


def _save(programme: Programme, tiers: Sequence[Tier]) -> None:
    levels = [tier.level for tier in tiers if tier.level]
    if not tiers:
        raise Refusal(gettext("A programme needs at least one tier."))
    if len(set(levels)) < len(levels):
        raise Refusal(gettext("Two tiers cannot start from the same level."))
    try:
        programme.save()
    except IntegrityError:
        raise Refusal(gettext("This round already has a programme with this name.")) from None
    for tier in tiers:
        tier.programme = programme
        tier.save()
