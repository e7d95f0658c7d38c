"""Periodic tasks. Apps register theirs in `AppConfig.ready()`; the scheduler or the local worker runs them.

When each last succeeded is a file's date in the data folder. So a daily task is neither repeated nor put off
by a restart, and of two schedulers only one runs it.
"""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string
from filelock import FileLock, Timeout

logger = logging.getLogger(__name__)

TICK_SECONDS = 5
RETRY_AFTER = timedelta(minutes=5)
IDLE_SECONDS = 600


@dataclass(frozen=True)
class Task:
    function: str
    every: timedelta

    def run_if_due(self) -> None:
        with suppress(Timeout), FileLock(self._mark("lock"), blocking=False):
            if self.age("done") >= self.every and self.age("failed") >= min(self.every, RETRY_AFTER):
                self._mark(self._run()).touch()

    def age(self, outcome: str) -> timedelta:
        try:
            # A clock that was once set far ahead must not stop the task until that day.
            return timedelta(seconds=abs(time.time() - self._mark(outcome).stat().st_mtime))
        except FileNotFoundError:
            return timedelta.max

    def _run(self) -> str:
        try:
            import_string(self.function)()
        except Exception:
            logger.exception("The periodic task %s failed, and will be tried again", self.function)
            return "failed"
        finally:
            # It could not be trusted to last until tomorrow.
            connection.close()
        return "done"

    def _mark(self, suffix: str) -> Path:
        return Path(settings.DATA_DIR, "locks", f"{self.function}.{suffix}")


_tasks: dict[str, Task] = {}


def register(function: str, *, every: timedelta) -> None:
    """`function` is a dotted path, called with no arguments. It may be cut off and called again."""
    _tasks[function] = Task(function, every)


def tasks() -> list[Task]:
    return list(_tasks.values())


def warn_if_idle(*, since: float) -> None:
    is_idle = all(task.age("done").total_seconds() > IDLE_SECONDS for task in tasks())
    if is_idle and time.time() - since >= IDLE_SECONDS:
        logger.error("No periodic task is being run. With REDIS_URL set, start `aidportal scheduler`.")
