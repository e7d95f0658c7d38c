"""Keeps a data folder with its own database.

Another one, or an older copy, would take the folder's files for orphans, or rewrite those that the right one
still names. So the folder notes the latest audit entry that it has seen, and only a database that holds that
entry may use it.
"""

from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext
from filelock import FileLock

from apps.accounts.models import AuditEntry
from apps.accounts.refusal import Refusal

FOLDERS = ("uploads", "cards", "attachments")


def confirm() -> None:
    """Refuse a database that is not this folder's, and otherwise note how far it has come."""
    with FileLock(_mark().with_suffix(".lock")):
        if (pk := noted_entry()) and _has_files() and _latest(pk=pk) != _mark().read_text():
            message = gettext(
                "The files in %(folder)s belong to another database, or to a later state of this one. Check "
                "DATABASE_URL. If this database is the right one, delete %(file)s."
            )
            raise Refusal(message % {"folder": settings.DATA_DIR, "file": _mark()})
        # A full disk must not stop the commands that free it. The earlier note still holds.
        with suppress(OSError):
            _note()


def forget() -> None:
    """For when the database is replaced on purpose."""
    _mark().unlink(missing_ok=True)


def noted_entry() -> int | None:
    with suppress(FileNotFoundError, ValueError):
        return int(_mark().read_text().partition(" ")[0])
    return None


def _note() -> None:
    if latest := _latest():
        draft = _mark().with_suffix(".new")
        draft.write_text(latest)
        draft.replace(_mark())


def _latest(**among: int) -> str:
    if AuditEntry._meta.db_table not in connection.introspection.table_names():
        return ""
    entry = AuditEntry.objects.filter(**among).values_list("pk", "at").first()
    return f"{entry[0]} {entry[1].isoformat()}" if entry else ""


def _has_files() -> bool:
    return any(any(Path(settings.DATA_DIR, folder).glob("*")) for folder in FOLDERS)


def _mark() -> Path:
    return Path(settings.DATA_DIR, "paired-database")
