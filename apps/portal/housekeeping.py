"""Periodic tidying."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

ABANDONED_SECONDS = 24 * 3600


def clear_sessions() -> None:
    SessionStore.clear_expired()


def clear_scratch() -> None:
    """A killed process leaves its working files, which hold students' rows that no erasure would find."""
    for path in Path(settings.DATA_DIR, "tmp").iterdir():
        with suppress(FileNotFoundError):
            if time.time() - path.lstat().st_mtime < ABANDONED_SECONDS:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
