"""Asking for a report, and the two ends of the job that makes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import STAFF, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Round
from apps.insights.lacking import lacking
from apps.insights.models import Report, Topic
from apps.insights.scope import Scope
from apps.jobs import services as jobs
from apps.jobs.models import Job
from apps.jobs.work import Work


def start(actor: User, topic: Topic, round: Round) -> Job:
    require(actor, *STAFF)
    scope = _ready(Scope(topic, actor, round))
    with transaction.atomic():
        # The viewer is an argument, since whoever retries a job becomes its actor.
        job = jobs.start(actor, topic.job_kind, key=scope.job_key, round_id=round.pk, viewer_id=actor.pk)
        audit.record(actor, gettext_noop("Asked for an insight"), round, job=job.pk)
    return job


def scope_of_job(topic: Topic, round_id: int, viewer_id: int | None) -> Scope:
    viewer = User.objects.get(pk=viewer_id) if viewer_id else User.operator()
    return _ready(Scope(topic, viewer, Round.objects.get(pk=round_id)))


@contextmanager
def publishing(work: Work, scope: Scope, data: dict[str, Any]) -> Iterator[None]:
    """Replaces this scope's report, and any that the viewer had for students who are no longer theirs."""
    with work.publishing():
        replaced = Q(scope=scope.digest) | Q(viewer=scope.viewer.pk)
        Report.objects.filter(replaced, topic=scope.topic, round=scope.round).delete()
        Report.objects.create(
            topic=scope.topic, round=scope.round, scope=scope.digest, viewer_id=scope.viewer.pk, data=data
        )
        yield
        audit.record(work.actor, gettext_noop("Calculated an insight"), scope.round, job=work.job.pk)


def _ready(scope: Scope) -> Scope:
    if lack := lacking(scope):
        raise Refusal(lack.text)
    return scope
