from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils.translation import gettext

from apps.portal.command import PortalCommand


class Command(PortalCommand):
    help = "Run the periodic tasks with Celery beat. Needed only if REDIS_URL is set."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError(
                gettext("Without REDIS_URL, `aidportal serve` runs the periodic tasks itself.")
            )
        from apps.jobs.scheduler import run_scheduler

        run_scheduler()
