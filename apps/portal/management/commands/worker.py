import sys
from argparse import SUPPRESS
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from apps.jobs import local_worker, periodic
from apps.jobs.registry import Lane
from apps.portal.command import PortalCommand


class Command(PortalCommand):
    help = "Do background jobs: as a Celery worker if REDIS_URL is set, and otherwise from the database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--lane", choices=[lane.value for lane in Lane], help="take only these jobs")
        parser.add_argument("--until-input-ends", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, lane: str | None, until_input_ends: bool, **options: Any) -> None:
        lanes = [Lane(lane)] if lane else list(Lane)
        if settings.REDIS_URL:
            from apps.jobs import broker

            broker.run_worker(lanes)
        else:
            for task in periodic.tasks():
                local_worker.repeat(task.run_if_due, every=periodic.TICK_SECONDS)
            local_worker.run(lanes, lifeline=sys.stdin if until_input_ends else None)
