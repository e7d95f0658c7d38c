"""A database keeps deleted rows in its free pages and its log until it is made to let go of them."""

from pathlib import Path

from django.conf import settings
from django.db import connection


def owe() -> None:
    """Call this in the transaction that deletes, so that a crash after it only delays `compact`."""
    _mark().parent.mkdir(mode=0o700, exist_ok=True)
    _mark().touch()


def compact_if_owed() -> None:
    try:
        owed_since = _mark().stat().st_mtime_ns
    except FileNotFoundError:
        return
    with connection.cursor() as cursor:
        # SQLite's `secure_delete` would miss the copies that rows leave behind when pages are split.
        cursor.execute("VACUUM")
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            is_busy, *_pages = cursor.fetchone()
            if is_busy:
                return
    if _mark().is_file() and _mark().stat().st_mtime_ns == owed_since:
        _mark().unlink(missing_ok=True)


def _mark() -> Path:
    return Path(settings.DATA_DIR, "locks", "compaction.owed")
