"""Seeing a job through from the command line."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import connection
from django.utils.translation import gettext
from tqdm import tqdm

from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.jobs import services
from apps.jobs.models import Job, State
from apps.jobs.work import perform

POLL_SECONDS = 0.2


def wait_for(job: Job) -> None:
    """Do the job here unless a worker got to it first, and raise `Refusal` unless it ends well."""
    try:
        with _progress_bar(job):
            perform(job.pk)
            job.refresh_from_db()
            while job.is_active:
                time.sleep(POLL_SECONDS)
                services.sweep()
                job.refresh_from_db()
    except KeyboardInterrupt:
        with suppress(Refusal):
            services.cancel(User.operator(), job)
        job.refresh_from_db()
    if job.state != State.DONE:
        raise Refusal(job.error or gettext("The job was stopped, and nothing was changed."))


@contextmanager
def _progress_bar(job: Job) -> Iterator[None]:
    stopped = threading.Event()
    # `disable=None` keeps it out of cron's mail: it draws on terminals only.
    bar = tqdm(total=100, desc=str(job), disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}")

    def follow() -> None:
        while not stopped.wait(POLL_SECONDS):
            latest = Job.objects.get(pk=job.pk)
            bar.n = latest.percent
            bar.set_description(latest.step_label or str(latest))
        connection.close()

    follower = threading.Thread(target=follow, daemon=True)
    if not bar.disable:
        follower.start()
    try:
        yield
    finally:
        stopped.set()
        if follower.is_alive():
            follower.join()
        bar.close()
