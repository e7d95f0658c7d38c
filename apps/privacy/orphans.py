"""Files that no row accounts for, as when a process was killed between writing the one and the other."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from apps.accounts.models import AuditEntry
from apps.cards import stretches
from apps.cards.models import CardFile
from apps.jobs.models import Job
from apps.privacy import pairing
from apps.questionnaires.models import Attachment
from apps.tables.models import Import, Stage

# A younger file's row may be on its way.
SETTLED_AFTER = timedelta(minutes=30)
WORKING_DAY = timedelta(hours=12)


def sweep() -> None:
    stretches.tidy()
    pairing.confirm()
    uploads = Import.objects.filter(source__startswith="uploads/").only("source")
    for upload in uploads.exclude(stage=Stage.DRAFT):
        upload.remove_upload()
    found = {path for folder in pairing.FOLDERS for path in Path(settings.DATA_DIR, folder).glob("*")}
    for rows in (uploads, CardFile.objects.only("stored_as"), Attachment.objects.only("pk")):
        found -= {row.path for row in rows.iterator()}
    for path in found:
        with suppress(FileNotFoundError):
            status = path.stat()
            # Moving a file into place changes only the second of these times.
            written, moved = (datetime.fromtimestamp(at, UTC) for at in (status.st_mtime, status.st_ctime))
            if path.is_file() and timezone.now() - moved > SETTLED_AFTER and _was_in_use(written):
                path.unlink()


def _was_in_use(at: datetime) -> bool:
    """A folder that was copied without its note of the database has only this to protect it."""
    just_before = (at - WORKING_DAY, at + timedelta(minutes=1))
    return (
        AuditEntry.objects.filter(at__range=just_before).exists()
        or Job.objects.filter(created_at__range=just_before).exists()
    )
