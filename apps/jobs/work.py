"""Running a job: the one function that Celery, the local worker and commands all call."""

import errno
import logging
import os
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import Error, connection, transaction
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.jobs import registry
from apps.jobs.models import Job, State

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 5
PROGRESS_SECONDS = 0.25

# By its words, since Python, Arrow, DuckDB and each database raise a class of their own.
_DISK_FULL = (*map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)), "disk is full", "disk I/O error")

_held_here: set["Work"] = set()


class ClaimLost(Exception):
    """The job was cancelled, or given up for dead, while this worker was still on it."""


class Work:
    """A job function's hold on its job.

    The function works outside transactions, calls `progress` often, and makes its results visible inside
    `publishing`. It raises `Refusal` to fail with a message, and may be run again after any failure.
    """

    def __init__(self, job: Job, claim: uuid.UUID) -> None:
        self.job = job
        self.actor: User = job.actor or User.operator()
        self._held = Job.objects.filter(pk=job.pk, claim=claim, state=State.RUNNING)
        self._step = ""
        self._reported_at = 0.0

    def progress(self, fraction: float, step: str = "") -> None:
        """Report how far along the job is, or raise `ClaimLost`. Mark `step` with `gettext_noop`."""
        step = step or self._step
        if step == self._step and time.monotonic() - self._reported_at < PROGRESS_SECONDS:
            return
        self._step, self._reported_at = step, time.monotonic()
        if not self._update(progress=min(max(fraction, 0), 1), step=step):
            raise ClaimLost

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """One transaction that holds the job's results and marks it done, or does neither."""
        with transaction.atomic():
            if not self.end(State.DONE, progress=1):
                raise ClaimLost
            yield

    def end(self, state: State, **fields: Any) -> bool:
        return self._update(state=state, claim=None, ended_at=timezone.now(), **fields)

    @contextmanager
    def heartbeat(self) -> Iterator[None]:
        stopped = threading.Event()

        def beat() -> None:
            while not stopped.wait(HEARTBEAT_SECONDS):
                # A busy database costs one beat; the sweep allows for many.
                with suppress(Error):
                    self._update()
                connection.close()

        threading.Thread(target=beat, daemon=True).start()
        _held_here.add(self)
        try:
            yield
        finally:
            _held_here.discard(self)
            stopped.set()

    def _update(self, **fields: Any) -> bool:
        return bool(self._held.update(touched_at=timezone.now(), **fields))


def interrupt_held() -> None:
    """Give up this process's jobs as it stops, so that they can be retried without waiting for the sweep."""
    for work in list(_held_here):
        work.end(State.INTERRUPTED)


def perform(job_id: int) -> None:
    """Run the job if it is still queued. A second delivery finds it claimed, and does nothing."""
    claim = uuid.uuid4()
    queued = Job.objects.filter(pk=job_id, state=State.QUEUED)
    if not queued.update(state=State.RUNNING, claim=claim, touched_at=timezone.now()):
        return
    job = Job.objects.select_related("actor").get(pk=job_id)
    work = Work(job, claim)
    with translation.override(job.language), work.heartbeat():
        try:
            import_string(registry.kind(job.kind).function)(work, **job.arguments)
        except ClaimLost:
            pass
        except Refusal as refusal:
            work.end(State.FAILED, error=str(refusal))
        except Exception as error:
            work.end(State.FAILED, error=_explain(job, error))
        else:
            work.end(State.DONE, progress=1)


def _explain(job: Job, error: Exception) -> str:
    if any(words in str(error) for words in _DISK_FULL):
        return gettext("The server's disk is full or failing. Nothing was changed. Free space and retry.")
    logger.exception("Job %s (%s) failed", job.pk, job.kind)
    return gettext("Something went wrong and nothing was changed. The server's log has the details.")
