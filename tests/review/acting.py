"""Shorthand for acting on a case as it stands."""

from apps.questionnaires.models import Application, FormVersion
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.review.models import Outcome
from apps.review.queue import Queue
from apps.review.services import Seen, decide


def apply(enrolment, status="submitted"):
    version, _ = FormVersion.objects.get_or_create(
        round=enrolment.round, number=1, defaults={"definition": SHIPPED_FORM.to_json()}
    )
    Application.objects.update_or_create(enrolment=enrolment, defaults={"version": version, "status": status})


def seen(user, enrolment):
    return Seen.of(Queue(user, enrolment.round).load([enrolment.pk])[0])


def act(user, enrolment, outcome, reason="Because."):
    return decide(user, enrolment, seen(user, enrolment), outcome, reason)


def give(user, enrolment, rank, reason="Because.", ground=""):
    level = enrolment.round.levels.filter(rank=rank).first()
    return decide(user, enrolment, seen(user, enrolment), Outcome.LEVEL, reason, level, ground)


def holding(campus, enrolment):
    """The names of the users for whom this case is waiting."""
    names = ("counsellor", "outsider", "college_staff", "office")
    return [
        name
        for name in names
        if enrolment in Queue(getattr(campus, name), campus.round).enrolments("waiting")
    ]
