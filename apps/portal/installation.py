"""Who is using the data folder. Servers, workers and commands share it; a restore must have it alone."""

import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.utils.translation import gettext
from filelock import FileLock, Timeout

from apps.accounts.refusal import Refusal
from apps.portal.backup import schema, staging
from apps.portal.backup.files import SECRET_KEY
from apps.privacy import pairing


@contextmanager
def in_use(*, upgrade: bool = True) -> Iterator[None]:
    """Make or upgrade the database, once, however many commands start together."""
    mark = settings.DATA_DIR / "locks" / f"{uuid.uuid4().hex}.user"
    with ExitStack() as stack:
        with _door():
            pairing.confirm()
            if upgrade and not schema.is_current():
                call_command("migrate", interactive=False, verbosity=0)
            stack.callback(mark.unlink, missing_ok=True)
            stack.enter_context(FileLock(mark))
        yield


@contextmanager
def alone() -> Iterator[None]:
    """Whatever starts meanwhile waits at the door."""
    with _door():
        for mark in Path(settings.DATA_DIR, "locks").glob("*.user"):
            try:
                with FileLock(mark, blocking=False):
                    pass
            except Timeout:
                raise Refusal(
                    gettext("AidPortal is running. Stop its server, workers and scheduler first.")
                ) from None
            mark.unlink(missing_ok=True)
        yield


@contextmanager
def _door() -> Iterator[None]:
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        staging.settle()
        # A restore may have brought another key since the settings were read.
        if (key := settings.DATA_DIR / SECRET_KEY).exists():
            settings.SECRET_KEY = key.read_text()
        yield
