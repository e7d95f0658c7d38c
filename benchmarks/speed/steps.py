"""Work that has no command of its own. Importing this starts Django on the environment's installation."""

from datetime import date, timedelta
from random import Random
from unittest.mock import patch

import django

from benchmarks.speed.inputs import ROUND
from benchmarks.speed.measuring import timed

django.setup()


def behaviour() -> None:
    """Every feature of every student, from all the cards held. Merchants are surveyed on the way."""
    from apps.campus.models import Student
    from apps.cards.behaviour import behaviour_of
    from hardship.vocabulary import MealHours

    behaviour_of(list(Student.objects.values_list("number", flat=True)), (date.min, date.max), MealHours())


def screening() -> None:
    """A whole run, from reading the round to storing its results, with the features measured beforehand."""
    from django.core.management import call_command

    from apps.campus.rounds import round_named
    from apps.screening import job
    from apps.screening.inputs import gather
    from apps.screening.tables import behaviour_for

    round = round_named(ROUND)
    ready = behaviour_for(round, gather(round))
    with patch.object(job, "behaviour_for", return_value=ready), timed():
        call_command("screen", round=ROUND)


def answer_survey() -> None:
    from apps.accounts.models import User
    from apps.campus.rounds import round_named
    from apps.portal.demo.insights import collect_answers

    collect_answers(User.operator(), round_named(ROUND), Random(0))


def purge_round() -> None:
    """The hourly purge, on the day when the screened round has had its time."""
    from django.utils import timezone

    from apps.accounts.models import User
    from apps.campus.models import Round
    from apps.campus.rounds import create_round
    from apps.privacy.retention import purge_due

    create_round(User.operator(), "2026-2027")
    old = Round.objects.filter(name=ROUND)
    old.update(closed_at=timezone.now() - timedelta(days=11 * 365))
    with timed():
        purge_due()
    assert not old.exists()
