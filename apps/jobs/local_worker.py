"""The worker for installations without Redis: it watches the Job table, with a thread for each lane."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from django.db import DatabaseError, connection

from apps.jobs import registry
from apps.jobs.models import Job, State
from apps.jobs.work import perform

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.25


def start_lanes() -> None:
    for lane in registry.Lane:
        repeat(partial(perform_queued, lane), every=POLL_SECONDS)


def perform_queued(lane: registry.Lane) -> None:
    queued = Job.objects.filter(state=State.QUEUED, kind__in=registry.names_in(lane))
    for job_id in list(queued.order_by("pk").values_list("pk", flat=True)):
        perform(job_id)


def repeat(chore: Callable[[], None], *, every: float) -> None:
    """Do the chore in a thread for as long as the process lives, outlasting database outages."""

    def loop() -> None:
        while True:
            try:
                chore()
            except DatabaseError:
                logger.exception("The database cannot be reached; trying again")
                connection.close()
                time.sleep(5)
            time.sleep(every)

    threading.Thread(target=loop, daemon=True).start()
