"""Making a backup."""

from functools import partial
from pathlib import Path
from zipfile import is_zipfile

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.portal.backup import rows, schema
from apps.portal.backup.archive import FILES, TABLES, Archive, Manifest, writing
from apps.portal.backup.files import is_kept
from apps.portal.backup.snapshot import snapshot

CHUNK_BYTES = 1024**2
# Its keys would sign a backup's reader in to the live server, with no password or code.
SESSIONS = "django_session"


def back_up(actor: User, path: Path) -> Manifest:
    require(actor, Role.OFFICE)
    path = path.resolve()
    _check_place(path)
    # Cron with the wrong settings would otherwise replace last night's backup with an empty one.
    if not schema.holds_data():
        message = gettext("There is nothing to back up in %(folder)s. Check AIDPORTAL_DATA and DATABASE_URL.")
        raise Refusal(message % {"folder": settings.DATA_DIR})
    try:
        with writing(path) as archive, snapshot() as files:
            _write(archive, files)
    except OSError as error:
        message = gettext("%(path)s cannot be written: %(why)s")
        raise Refusal(message % {"path": path, "why": error.strerror}) from error
    manifest = archive.manifest
    if schema.is_current():
        audit.record(actor, gettext_noop("Made a backup"), rows=manifest.rows, files=len(manifest.files))
    return manifest


def _check_place(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise Refusal(gettext("%(path)s is not a file. Name one, such as backup.zip.") % {"path": path})
    if path.is_relative_to(settings.DATA_DIR):
        name = path.relative_to(settings.DATA_DIR).as_posix()
        if is_kept(name) or (path.exists() and not is_zipfile(path)):
            raise Refusal(gettext("Write the backup outside the data folder."))


def _write(archive: Archive, files: dict[str, Path]) -> None:
    manifest = archive.manifest
    manifest.made_at = timezone.now().isoformat()
    manifest.migrations = schema.applied_migrations()
    for table, model in schema.models_at(manifest.migrations).items():
        manifest.tables[table] = rows.describe(model)
        if table == SESSIONS:
            manifest.tables[table]["rows"] = 0
        archive.add(TABLES + table, () if table == SESSIONS else rows.dump(model))
    for name, path in sorted(files.items()):
        with path.open("rb") as stream:
            archive.add(FILES + name, iter(partial(stream.read, CHUNK_BYTES), b""))
