"""What `tasks.py` needs done inside an installation. Importing this starts Django on the environment's."""

from datetime import timedelta
from random import Random

import django

from benchmarks.speed.inputs import ROUND
from benchmarks.speed.measuring import timed

django.setup()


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
