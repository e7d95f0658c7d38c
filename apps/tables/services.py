import uuid
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.jobs import services as jobs
from apps.jobs.models import Job
from apps.jobs.terminal import wait_for
from apps.tables import registry
from apps.tables.cleaning import tidy
from apps.tables.models import Import, Stage
from apps.tables.report import COLUMN, Question

ROUND_NAME_LENGTH = 50
DRAFT_LIFE = timedelta(days=7)


class Ambiguous(Refusal):
    """The file raises questions, and nobody is there to answer them."""

    def __init__(self, questions: list[Question]) -> None:
        super().__init__("\n".join(str(question.text) for question in questions))
        self.questions = questions


def receive(actor: User, kind: str, file: "UploadedFile[bytes]", round_name: str = "") -> Import:
    """Keep an uploaded file as a draft, and start checking it."""
    upload = _draft(actor, kind, file.name or kind, round_name)
    for forgotten in Import.objects.filter(stage=Stage.DRAFT, created_at__lt=timezone.now() - DRAFT_LIFE):
        discard(actor, forgotten)
    upload.source = FileSystemStorage(settings.DATA_DIR).save(f"uploads/{uuid.uuid4().hex}", file)
    with transaction.atomic():
        upload.save()
        audit.record(actor, gettext_noop("Uploaded a file"), upload)
        _start(actor, upload, "tables.check")
    return upload


@transaction.atomic
def answer(actor: User, upload: Import, answers: Mapping[str, str]) -> None:
    """Take answers and choices of column, and check the file again."""
    require(actor, Role.OFFICE)
    upload.answers |= answers
    _start(actor, upload, "tables.check")


@transaction.atomic
def confirm(actor: User, upload: Import) -> None:
    require(actor, Role.OFFICE)
    _start(actor, upload, "tables.commit")


def import_file(
    actor: User,
    kind: str,
    path: Path,
    *,
    round_name: str = "",
    columns: Mapping[str, str] | None = None,
    answers: Mapping[str, str] | None = None,
) -> Import:
    """Import a file here and now, or raise `Ambiguous` or `Refusal` and leave nothing behind."""
    upload = _draft(actor, kind, path.name, round_name)
    if not path.is_file():
        raise Refusal(gettext("There is no file at %(path)s.") % {"path": path})
    keys = [field.key for field in upload.importer.fields_for(upload.round_name)]
    if unknown := set(columns or ()) - set(keys):
        message = gettext("“%(key)s” is not a column of this import. Its columns are: %(keys)s.")
        raise Refusal(message % {"key": min(unknown), "keys": ", ".join(keys)})
    upload.source = str(path.resolve())
    upload.answers = {**(answers or {}), **{COLUMN + key: each for key, each in (columns or {}).items()}}
    with transaction.atomic():
        upload.save()
        job = _start(actor, upload, "tables.commit")
    try:
        wait_for(job)
        upload.refresh_from_db()
    finally:
        Import.objects.filter(pk=upload.pk, stage=Stage.DRAFT).delete()
    if upload.stage != Stage.DONE:
        raise Ambiguous(upload.report.open_questions)
    return upload


@transaction.atomic
def discard(actor: User, upload: Import) -> None:
    require(actor, Role.OFFICE)
    if not Import.objects.filter(pk=upload.pk, stage=Stage.DRAFT).delete()[0]:
        raise Refusal(gettext("This file has already been imported."))
    audit.record(actor, gettext_noop("Discarded an upload"), upload)
    transaction.on_commit(upload.remove_upload)


@transaction.atomic
def undo(actor: User, upload: Import) -> None:
    require(actor, Role.OFFICE)
    done = Import.objects.filter(stage=Stage.DONE)
    if not done.filter(pk=upload.pk).update(stage=Stage.UNDONE):
        raise Refusal(gettext("This file is not imported, so there is nothing to undo."))
    upload.refresh_from_db()
    later = done.filter(kind=upload.kind, round_name=upload.round_name, committed_at__gt=upload.committed_at)
    if upload.importer.undone_in_order and (latest := later.order_by("committed_at").last()):
        raise Refusal(gettext("Undo the later import of %(file)s first.") % {"file": latest.file_name})
    upload.importer.undo(actor, upload)
    Import.objects.filter(pk=upload.pk).update(receipt=None)
    audit.record(actor, gettext_noop("Undid an import"), upload)


def _draft(actor: User, kind: str, file_name: str, round_name: str) -> Import:
    require(actor, Role.OFFICE)
    round_name = round_name.strip() if registry.importer(kind).needs_round else ""
    is_named = 0 < len(round_name) <= ROUND_NAME_LENGTH and round_name.isprintable()
    if registry.importer(kind).needs_round and not is_named:
        raise Refusal(gettext("A round needs a name of up to 50 characters, such as 2024-2025."))
    file_name = tidy(file_name.encode(errors="replace").decode())[-255:]
    return Import(kind=kind, file_name=file_name, round_name=round_name, actor_id=actor.pk)


def _start(actor: User, upload: Import, job_kind: str) -> Job:
    """Call this in a transaction, which a refusal rolls back."""
    draft = Import.objects.filter(pk=upload.pk, stage=Stage.DRAFT)
    upload.job = job = jobs.start(actor, job_kind, key=f"import:{upload.pk}", upload_id=upload.pk)
    if not draft.update(job=job, answers=upload.answers):
        raise Refusal(gettext("This file has already been imported."))
    return job
