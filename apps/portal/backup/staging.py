"""The files of a restore, which wait aside until its database transaction commits.

That transaction writes an audit entry naming their folder. However the restore ends, `settle` can therefore
tell whether to move them in or throw them away, and every command calls it first.
"""

import os
import re
import shutil
import uuid
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.models import AuditEntry, User
from apps.accounts.refusal import Refusal
from apps.cards import stretches
from apps.portal.backup.archive import FILES, Archive
from apps.portal.backup.files import is_kept, kept_in
from apps.privacy import pairing

RESTORED = gettext_noop("Restored a backup")
# AidPortal names its files by UUID. Any other was put there by someone, and is not ours to delete.
OWN_FILE = re.compile(r"/[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")


def unpack(archive: Archive) -> Path:
    staged = _restoring() / uuid.uuid4().hex
    (staged / "unpacked").mkdir(mode=0o700, parents=True)
    for name in archive.manifest.files:
        if not is_kept(name):
            raise Refusal(gettext("The backup has a file that belongs outside the data folder."))
        path = staged / "unpacked" / name
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        with archive.zip.open(FILES + name) as member, path.open("wb") as stream:
            shutil.copyfileobj(member, stream)
    # One flush for all: a flush for each of many thousand attachments takes minutes.
    if hasattr(os, "sync"):
        os.sync()
    return staged


def own_files() -> set[str]:
    return set(filter(OWN_FILE.search, kept_in(settings.DATA_DIR)))


def commit(actor: User, staged: Path) -> None:
    audit.record(actor, RESTORED, restore=staged.name)


def settle() -> None:
    if not _restoring().exists():
        return
    for staged in _restoring().iterdir():
        if _is_committed(staged):
            _move_in(staged)
            pairing.forget()
            pairing.confirm()
    shutil.rmtree(_restoring())


def _restoring() -> Path:
    return Path(settings.DATA_DIR, "restoring")


def _is_committed(staged: Path) -> bool:
    has_log = AuditEntry._meta.db_table in connection.introspection.table_names()
    return has_log and AuditEntry.objects.filter(action=RESTORED, detail__restore=staged.name).exists()


def _move_in(staged: Path) -> None:
    """Can be cut off at any point, and run again."""
    unpacked, moving = staged / "unpacked", staged / "moving"
    if unpacked.exists():
        for name in own_files():
            (settings.DATA_DIR / name).unlink()
        shutil.rmtree(stretches.folder(), ignore_errors=True)
        unpacked.rename(moving)
    for name in kept_in(moving):
        (settings.DATA_DIR / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        shutil.move(moving / name, settings.DATA_DIR / name)
