"""The Celery application under the name that Celery's own tools look for: `celery -A aidportal`."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "aidportal.settings")

from apps.jobs.scheduler import app

__all__ = ["app"]
