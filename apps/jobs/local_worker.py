"""The worker for installations without Redis: it watches the Job table, with a thread for each lane."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import NoReturn, TextIO

from django.db import connection

from apps.jobs import registry
from apps.jobs.models import Job, State
from apps.jobs.work import interrupt_held, perform

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1


def run(lanes: Iterable[registry.Lane], *, lifeline: TextIO | None = None) -> NoReturn:
    """Work until SIGINT, SIGTERM or the end of `lifeline`, and then end the process."""
    interrupt_on_signals()
    with suppress(KeyboardInterrupt):
        for lane in lanes:
            repeat(partial(perform_queued, lane), every=POLL_SECONDS)
        if lifeline:
            lifeline.read()
        else:
            threading.Event().wait()
    try:
        interrupt_held()
    finally:
        # A lane may be deep in a numeric library, which Python's own shutdown would wait for or crash in.
        os._exit(0)


def interrupt_on_signals() -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)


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
            except Exception:
                logger.exception("A background chore failed; trying again")
                connection.close()
                time.sleep(5)
            time.sleep(every)

    threading.Thread(target=loop, daemon=True).start()
