"""Deciding many cases in one step."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.campus.models import Level, Round
from apps.campus.rounds import hold_open
from apps.review import entries
from apps.review.models import Outcome
from apps.review.queue import Queue
from apps.review.services import Seen, checked, whole_cases


@dataclass(frozen=True)
class Choice:
    enrolment_id: int
    seen: Seen
    outcome: Outcome
    reason: str = ""
    level: Level | None = None
    ground: str = ""


@transaction.atomic
def decide_many(actor: User, round: Round, choices: Sequence[Choice]) -> dict[int, str]:
    """Save each choice that `decide` would accept, and say by enrolment ID why the others were not saved."""
    hold_open(round)
    by_case = {choice.enrolment_id: choice for choice in choices}
    cases, accepted, refused = whole_cases(actor, round, by_case), [], {}
    for pk, choice in by_case.items():
        if pk not in cases:
            refused[pk] = gettext("This student is no longer one of yours.")
            continue
        try:
            accepted.append(
                checked(
                    actor, cases[pk], choice.seen, choice.outcome, choice.reason, choice.level, choice.ground
                )
            )
        except Refusal as refusal:
            refused[pk] = str(refusal)
    entries.write(actor, accepted)
    return refused


@transaction.atomic
def confirm_agreed(actor: User, round: Round, seen: dict[int, Seen], comment: str = "") -> int:
    """Give the agreed level to those of the cases that are still agreed and as seen, and count them."""
    hold_open(round)
    levels = {level.rank: level for level in round.levels.all()}
    choices = [
        Choice(pk, seen[pk], Outcome.LEVEL, comment, levels.get(rank))
        for pk, rank in Queue(actor, round).agreed_ranks(seen).items()
    ]
    return len(choices) - len(decide_many(actor, round, choices))
