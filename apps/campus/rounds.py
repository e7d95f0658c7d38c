"""Services that make, change and close rounds."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from django.db import transaction
from django.db.models import ProtectedError
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Level, Round
from apps.campus.models.rounds import DEFAULT_LEVELS
from apps.campus.signals import round_created
from apps.campus.students import enrol_roster

NAME_LENGTH = 50


def academic_year() -> int:
    today = timezone.localdate()
    return today.year if today.month >= 8 else today.year - 1


def suggested_name() -> str:
    """This academic year, unless it already has a round."""
    year = academic_year()
    return "" if Round.objects.filter(year=year).exists() else f"{year}-{year + 1}"


def round_named(name: str) -> Round:
    if found := Round.objects.filter(name=name.strip()).first():
        return found
    known = ", ".join(Round.objects.values_list("name", flat=True)) or gettext("none yet")
    message = gettext("There is no round named “%(name)s”. Rounds: %(known)s.")
    raise Refusal(message % {"name": name, "known": known})


def require_open(round: Round) -> None:
    if not Round.objects.open().filter(pk=round.pk).exists():
        raise _closed(round)


def hold_open(round: Round) -> None:
    """As `require_open`, and until the transaction ends nobody else can close the round or hold it."""
    if not Round.objects.open().filter(pk=round.pk).update(closed_at=None):
        raise _closed(round)


def carried_over(day: date | None, latest: Round, round: Round) -> date | None:
    """The same weekday in a later year's round. A round of the same or an earlier year takes no dates."""
    years = round.year - latest.year
    return day + timedelta(weeks=52 * years) if day and years > 0 else None


def level_names_for_new_round() -> list[str]:
    latest = Round.objects.first()
    return [level.name for level in latest.levels.all()] if latest else list(DEFAULT_LEVELS)


@transaction.atomic
def create_round(actor: User, name: str, *, planned: bool = False) -> Round:
    """A new round copies the current roster and the latest round's settings. See `round_created`."""
    require(actor, Role.OFFICE)
    name = name.strip()
    _check_name(name)
    level_names, latest = level_names_for_new_round(), Round.objects.first()
    year = re.search(r"(19|20)\d\d", name)
    round, created = Round.objects.get_or_create(
        name=name,
        defaults={
            "year": int(year[0]) if year else academic_year(),
            "meal_hours": latest.meal_hours if latest else {},
            "hide_suggestions": bool(latest and latest.hide_suggestions),
        },
    )
    if not created:
        raise Refusal(gettext("There is already a round named “%(name)s”.") % {"name": name})
    if latest:
        round.starts_on = carried_over(latest.starts_on, latest, round)
        round.ends_on = carried_over(latest.ends_on, latest, round)
        round.save(update_fields=["starts_on", "ends_on"])
    _name_levels(round, level_names)
    enrol_roster(round)
    round_created.send(Round, round=round, latest=latest, planned=planned)
    audit.record(actor, gettext_noop("Created a round"), round)
    return round


@transaction.atomic
def change_round(actor: User, round: Round, level_names: Sequence[str]) -> None:
    require(actor, Role.OFFICE)
    require_open(round)
    _check_name(round.name)
    check_level_names(level_names)
    round.save(update_fields=["name", "year", "starts_on", "ends_on", "cards_from", "cards_to", "meal_hours"])
    _name_levels(round, level_names)
    audit.record(actor, gettext_noop("Changed a round"), round)


@transaction.atomic
def close_round(actor: User, round: Round) -> None:
    require(actor, Role.OFFICE)
    hold_open(round)
    Round.objects.filter(pk=round.pk).update(closed_at=timezone.now())
    audit.record(actor, gettext_noop("Closed a round"), round)


@transaction.atomic
def reopen_round(actor: User, round: Round) -> None:
    require(actor, Role.OFFICE)
    if not Round.objects.filter(pk=round.pk).exclude(closed_at=None).update(closed_at=None):
        raise Refusal(gettext("This round is already open."))
    audit.record(actor, gettext_noop("Reopened a round"), round)


def check_level_names(names: Sequence[str]) -> None:
    if not (2 <= len(names) <= 4 and all(names)):
        raise Refusal(gettext("Name two to four levels, starting from level 1 and leaving no gap."))
    folded = {name.casefold() for name in names}
    if len(folded) < len(names):
        raise Refusal(gettext("Each level needs a name of its own."))
    if "none" in folded:
        raise Refusal(gettext("A level cannot be named “none”: exports use that for students with no level."))


def _closed(round: Round) -> Refusal:
    return Refusal(gettext("Round %(name)s is closed, so it cannot be changed.") % {"name": round.name})


def _check_name(name: str) -> None:
    if not (0 < len(name) <= NAME_LENGTH and name.isprintable()):
        raise Refusal(gettext("A round needs a name of up to 50 characters, such as 2024-2025."))


def _name_levels(round: Round, names: Sequence[str]) -> None:
    try:
        round.levels.filter(rank__gt=len(names)).delete()
    except ProtectedError:
        raise Refusal(gettext("A level that students have been given cannot be removed.")) from None
    for rank, name in enumerate(names, start=1):
        Level.objects.update_or_create(round=round, rank=rank, defaults={"name": name})
