"""Celery beat, for the periodic tasks. They have a queue of their own, so that no run holds them up."""

from django.db import connections
from kombu import Queue

from apps.jobs import periodic
from apps.jobs.broker import app

__all__ = ["app", "run_scheduler"]

QUEUE = "periodic"


@app.task(name="aidportal.tick", acks_late=False)
def tick() -> None:
    for task in periodic.tasks():
        task.run_if_due()


app.conf.update(
    task_queues=[*app.conf.task_queues, Queue(QUEUE, routing_key=QUEUE)],
    # The tasks remember when they last ran, so beat needs no file of its own.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        "tick": {
            "task": tick.name,
            "schedule": periodic.TICK_SECONDS,
            "options": {"queue": QUEUE, "expires": 2 * periodic.TICK_SECONDS},
        }
    },
)


def run_scheduler() -> None:
    connections.close_all()
    # Two processes, so that email goes out during a long purge.
    app.worker_main(["worker", "--beat", f"--queues={QUEUE}", "--concurrency=2", "--hostname=scheduler@%h"])
