"""Celery on Redis, used when REDIS_URL is set."""

import logging
from collections.abc import Sequence

from celery import Celery
from celery.signals import setup_logging
from django.conf import settings
from django.db import connections
from kombu import Queue
from kombu.exceptions import OperationalError

from apps.jobs.registry import Lane

logger = logging.getLogger(__name__)

app = Celery("aidportal", broker=settings.REDIS_URL)
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 2},
    task_ignore_result=True,
    task_queues=[Queue(lane.value, routing_key=lane.value) for lane in Lane],
    # A busy process must not sit on a message that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
)


@setup_logging.connect
def _keep_our_logging(**_signal: object) -> None:
    """With no receiver here, Celery puts in handlers of its own, which print errors with their values."""


@app.task(name="aidportal.perform")
def perform_task(job_id: int) -> None:
    # Celery imports this module before Django has loaded its models.
    from apps.jobs.work import perform

    perform(job_id)


def run_worker(lanes: Sequence[Lane]) -> None:
    # Celery forks, and its children must not share this process's connection.
    connections.close_all()
    app.worker_main(["worker", f"--queues={','.join(lanes)}", f"--concurrency={len(lanes)}"])


def send(job_id: int, lane: Lane) -> None:
    try:
        perform_task.apply_async((job_id,), queue=lane.value, retry=False)
    except OperationalError:
        logger.warning("Redis cannot be reached. Job %s stays queued and will be sent again.", job_id)
