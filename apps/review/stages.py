"""A round's stages: which there are, changing them, and carrying them into the next round."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Round
from apps.campus.rounds import carried_over, hold_open
from apps.review.models import ROLES, Progress, Stage
from apps.screening.models import Options


def stages_of(round: Round) -> list[Stage]:
    """In order, and never empty: with none set up there is one, unsaved, at which any staff may decide."""
    return list(round.stages.all()) or [Stage(round=round, number=1, name=gettext("Review"))]


def default_stages(round: Round) -> list[Stage]:
    """Class panel, college and aid centre, unsaved."""
    return [Stage(round=round, number=number) for number in ROLES]


@transaction.atomic
def save_stages(
    actor: User, round: Round, stages: Sequence[Stage], *, hide_suggestions: bool = False
) -> None:
    """Replace the round's stages. Decisions stand, and a case whose stage goes waits at the nearest one."""
    require(actor, Role.OFFICE)
    hold_open(round)
    stages = sorted(stages, key=lambda stage: stage.number)
    _check(round, stages)
    round.stages.all().delete()
    _create(round, stages)
    numbers = [stage.number for stage in stages]
    for gone in set(ROLES) - set(numbers):
        nearest = next((number for number in numbers if number > gone), numbers[-1])
        Progress.objects.filter(enrolment__round=round, stage=gone).update(stage=nearest)
    round.hide_suggestions = hide_suggestions
    round.save(update_fields=["hide_suggestions"])
    audit.record(actor, gettext_noop("Changed the stages"), round, stages=numbers, hidden=hide_suggestions)


def on_round_created(round: Round, latest: Round | None, planned: bool, **_signal: Any) -> None:
    stages = list(latest.stages.all()) if latest else []
    if latest:
        for stage in stages:
            stage.deadline = carried_over(stage.deadline, latest, round)
        if options := Options.objects.filter(round=latest).first():
            # Which year groups were assessed is a fact about one list, not a setting.
            options.pk, options.round, options.assessed = None, round, {}
            options.save(force_insert=True)
    _create(round, stages or (default_stages(round) if planned else []))


def _create(round: Round, stages: Sequence[Stage]) -> None:
    Stage.objects.bulk_create(
        Stage(round=round, number=each.number, name=each.name, deadline=each.deadline) for each in stages
    )


def _check(round: Round, stages: Sequence[Stage]) -> None:
    if not stages:
        raise Refusal(gettext("Keep at least one stage."))
    dates = [day for day in (round.starts_on, *(stage.deadline for stage in stages), round.ends_on) if day]
    if dates != sorted(dates):
        raise Refusal(gettext("Deadlines must follow the order of the stages, within the round's dates."))
