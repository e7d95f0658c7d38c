from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import get_language, gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.jobs import registry
from apps.jobs.models import ACTIVE, RETRYABLE, Job, State

RESEND_AFTER = timedelta(seconds=30)
SILENT_AFTER = timedelta(seconds=90)


def start(actor: User, kind: str, *, key: str = "", **arguments: Any) -> Job:
    """Queue a job, which workers see once the caller's transaction commits. The caller checks permission."""
    if key:
        # With no server running nobody sweeps, and a killed command would hold its key for ever.
        _interrupt_silent()
    with _one_at_a_time():
        job = Job.objects.create(kind=kind, key=key, arguments=arguments, **_asked_by(actor))
    _send(job)
    return job


@transaction.atomic
def cancel(actor: User, job: Job) -> None:
    """Takes the claim away, so the worker stops at its next report and can never publish."""
    require(actor, Role.OFFICE)
    active = Job.objects.filter(pk=job.pk, state__in=ACTIVE)
    if not active.update(state=State.CANCELLED, claim=None, ended_at=timezone.now()):
        raise Refusal(gettext("This job has already ended."))
    audit.record(actor, gettext_noop("Cancelled a job"), job)


def retry(actor: User, job: Job) -> None:
    require(actor, Role.OFFICE)
    with _one_at_a_time():
        stopped = Job.objects.filter(pk=job.pk, state__in=RETRYABLE)
        if not stopped.update(
            state=State.QUEUED, progress=0, step="", error="", ended_at=None, **_asked_by(actor)
        ):
            raise Refusal(gettext("This job is already running or done."))
        audit.record(actor, gettext_noop("Retried a job"), job)
    _send(job)


def sweep() -> None:
    """Recover from dead workers and from messages that the broker lost."""
    _interrupt_silent()
    for job in Job.objects.filter(state=State.QUEUED, touched_at__lt=timezone.now() - RESEND_AFTER):
        Job.objects.filter(pk=job.pk).update(touched_at=timezone.now())
        _send(job)


def _interrupt_silent() -> None:
    silent = Job.objects.filter(state=State.RUNNING, touched_at__lt=timezone.now() - SILENT_AFTER)
    silent.update(state=State.INTERRUPTED, claim=None, ended_at=timezone.now())


def _asked_by(actor: User) -> dict[str, Any]:
    return {"actor_id": actor.pk, "language": get_language(), "touched_at": timezone.now()}


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError:
        raise Refusal(gettext("The same work is already under way. Wait for it, or cancel it.")) from None


def _send(job: Job) -> None:
    # The local worker needs no message: it watches the table.
    if settings.REDIS_URL:
        from apps.jobs.broker import send

        transaction.on_commit(lambda: send(job.pk, registry.kind(job.kind).lane))
