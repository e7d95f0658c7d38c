"""What a run reads from the database, and the versions by which it can tell that this has changed."""

import hashlib
import json
from dataclasses import asdict, dataclass
from datetime import date
from typing import NamedTuple

from apps.campus.models import Round
from apps.cards.holdings import card_versions, latest_year
from apps.committee.listing import rounds_with_complete_list
from apps.screening.models import Options
from hardship.settings import Settings


class Member(NamedTuple):
    """An enrolled student, under the column names that `hardship.screening` reads."""

    number: str
    enrolment_id: int
    college: str | None
    entry_year: int | None
    declined_cards: bool
    label: int | None
    listed_level: int
    prompted: bool
    excused: bool


@dataclass(frozen=True)
class Inputs:
    members: list[Member]
    taught_by: Round | None
    card_dates: tuple[date, date] | None
    settings: Settings
    versions: dict[str, str]


def card_dates(round: Round | None) -> tuple[date, date] | None:
    return (round and round.card_dates) or latest_year()


def gather(round: Round) -> Inputs:
    taught_by = rounds_with_complete_list(round).first()
    options = Options.of(round)
    settings = Settings(
        levels=round.levels.count(),
        overlooked_share=options.overlooked_percent / 100,
        other_flags_share=options.other_flags_percent / 100,
        second_look_from_cards=options.second_look_from_cards,
        list_complete=taught_by == round,
        assessed=options.assessed,
    )
    members, dates = _members(round, taught_by, settings), card_dates(round)
    versions = {
        "roster": _digest([(each.number, each.college, each.entry_year) for each in members]),
        "list": _digest(
            [
                (each.number, each.label, each.listed_level)
                for each in members
                if each.label or each.listed_level
            ]
        ),
        "cards": _digest([card_versions(), dates, asdict(round.hours)]),
        "settings": _digest(asdict(settings)),
    }
    return Inputs(members, taught_by, dates, settings, versions)


def _members(round: Round, taught_by: Round | None, settings: Settings) -> list[Member]:
    labels = _labels(taught_by, settings.levels) if taught_by else {}
    enrolled = round.enrolments.current().values_list(
        "student__number",
        "pk",
        "college__name",
        "entry_year",
        "student__declined_cards",
        "listing__level__rank",
    )
    members = []
    for number, pk, college, entry_year, declined, listed in sorted(enrolled):
        label, prompted = labels.get(number, (None, False))
        # Until this round's list is complete, last round's listed students have not been missed.
        excused = bool(label) and not settings.list_complete
        members.append(
            Member(number, pk, college, entry_year, declined, label, listed or 0, prompted, excused)
        )
    return members


def _labels(round: Round, levels: int) -> dict[str, tuple[int, bool]]:
    """An earlier round may have had more levels than this one."""
    rows = round.enrolments.values_list("student__number", "listing__level__rank", "listing__prompted")
    return {number: (min(rank or 0, levels), bool(prompted)) for number, rank, prompted in rows}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]
