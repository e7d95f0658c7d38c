"""Who hears of a decision. Messages are fixed sentences, so many cases make one notification."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.accounts.notifications import notify
from apps.campus.models import Enrolment, Round
from apps.questionnaires.models import Application, Status
from apps.review.models import Decision, Outcome
from apps.review.routing import holders, waiting_at
from apps.review.signals import levels_settled
from apps.review.stages import stages_of

ARRIVED = gettext_noop("Cases are waiting for your review.")
SENT_BACK = gettext_noop("A case has been sent back to you.")
# The same for everyone, whatever led to it.
INVITED = gettext_noop("You are welcome to apply for financial aid this year.")


def tell_of(actor: User, decisions: Sequence[Decision], waiting: set[int]) -> None:
    """`waiting` holds the cases that were waiting for a level beforehand."""
    if final := [each.enrolment for each in decisions if each.final]:
        levels_settled.send(Decision, round=final[0].round, enrolment_ids=[each.pk for each in final])
    handed = defaultdict(list)
    for each in decisions:
        if each.outcome == Outcome.INVITE:
            notify([each.enrolment.student.user], INVITED, reverse("home"))
        elif each.goes_to or (each.outcome == Outcome.STEP_ASIDE and each.enrolment_id in waiting):
            message = SENT_BACK if each.outcome == Outcome.SEND_BACK else ARRIVED
            handed[message, each.enrolment.round_id, each.goes_to or each.stage].append(each.enrolment_id)
    for (message, round_id, stage), ids in handed.items():
        users = holders(Enrolment.objects.filter(pk__in=ids), stage).exclude(pk=actor.pk)
        notify(users, message, _table(round_id))


def on_application_saved(instance: Application, **_signal: Any) -> None:
    if instance.status == Status.SUBMITTED:
        _tell_holders(instance.enrolment.round, Enrolment.objects.filter(pk=instance.enrolment_id))


def on_applications_imported(round: Round, applications: QuerySet[Application], **_signal: Any) -> None:
    """An earlier round's are imported for the model to learn from, and wait for nobody."""
    if round == Round.objects.first():
        _tell_holders(round, Enrolment.objects.filter(pk__in=applications.values("enrolment")))


def _tell_holders(round: Round, applicants: QuerySet[Enrolment]) -> None:
    """Of new or corrected applications, whoever has their cases."""
    stages = stages_of(round)
    for stage in stages:
        if (cases := applicants.filter(waiting_at(stage, stages))).exists():
            notify(holders(cases, stage.number), ARRIVED, _table(round.pk))


def _table(round_id: int) -> str:
    return reverse("review:table", query={"round": round_id})
