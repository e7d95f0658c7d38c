"""The two jobs of an import. Both read the whole file afresh, so nothing stale is ever committed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.refusal import Refusal
from apps.jobs.work import Work
from apps.tables.models import Import, Stage
from apps.tables.opening import open_upload
from apps.tables.phrases import in_every_language
from apps.tables.reading import Reading


def check(work: Work, upload_id: int) -> None:
    with _prepared(work, upload_id) as (reading, _plan), work.publishing():
        _save(work, reading)


def commit(work: Work, upload_id: int) -> None:
    """Import the file, unless it raises a question: then it stays a draft, with that question."""
    with _prepared(work, upload_id) as (reading, plan):
        upload, report = reading.upload, reading.report
        work.progress(0.95, gettext_noop("Saving"))
        with work.publishing():
            if report.open_questions:
                _save(work, reading)
                return
            # Single rows are for checking a file, and have no place in its history.
            report.first_rows = []
            _save(work, reading, stage=Stage.DONE, committed_at=timezone.now())
            upload.receipt = upload.importer.commit(work.actor, upload, plan)
            upload.save(update_fields=["receipt"])
            audit.record(work.actor, gettext_noop("Imported a file"), upload, rows=report.rows_used)
            transaction.on_commit(upload.remove_upload)


@contextmanager
def _prepared(work: Work, upload_id: int) -> Iterator[tuple[Reading, Any]]:
    upload = Import.objects.filter(pk=upload_id, job=work.job, stage=Stage.DRAFT).first()
    if upload is None:
        raise _superseded()
    with TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as scratch:
        work.progress(0, gettext_noop("Opening the file"))
        step = gettext_noop("Reading rows")
        reading = Reading(
            work.actor, upload, Path(scratch), lambda share: work.progress(0.05 + 0.85 * share, step)
        )
        open_upload(reading)
        plan = None
        if not reading.report.open_questions:
            try:
                plan = upload.importer.prepare(reading)
            except Refusal as refusal:
                raise Refusal(str(reading.masked(str(refusal)))) from None
            reading.finish()
            reading.mask_numbers()
            if work.job.kind == "tables.commit" and not reading.report.open_questions:
                _require_rows(reading)
        try:
            yield reading, plan
        except BaseException:
            if plan is not None:
                upload.importer.abandon(plan)
            raise


def _require_rows(reading: Reading) -> None:
    if reading.report.rows_used > 0:
        return
    if not reading.left_out:
        raise Refusal(gettext("The file has headings but no rows."))
    _, line, reason = reading.left_out[0]
    raise Refusal(gettext("No row can be used. Line %(line)s: %(reason)s") % {"line": line, "reason": reason})


def _save(work: Work, reading: Reading, **fields: Any) -> None:
    upload = reading.upload
    fields |= {
        "findings": reading.report.to_json(),
        "left_out": in_every_language(reading.left_out),
        "layouts": upload.layouts,
    }
    if not Import.objects.filter(pk=upload.pk, job=work.job, stage=Stage.DRAFT).update(**fields):
        raise _superseded()
    upload.refresh_from_db(fields=list(fields))


def _superseded() -> Refusal:
    return Refusal(gettext("This file has since been imported, changed or discarded."))
