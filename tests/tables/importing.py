"""Running an import in a test."""

import uuid

from django.conf import settings

from apps.tables.services import import_file


def run_import(actor, kind, content, *, name="table.csv", **options):
    """Import text or bytes as a file, and return the `Import`.

    Options are `round_name`, `columns` and `answers`. Raises `Ambiguous` (see its `questions`) or `Refusal`.
    """
    path = settings.DATA_DIR / uuid.uuid4().hex / name
    path.parent.mkdir()
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return import_file(actor, kind, path, **options)


def counts(upload):
    return {count.label: count.count for count in upload.report.counts}


def reasons(upload):
    """Why each row was left out, by line."""
    return {line: reason for _file, line, reason in upload.rows_left_out}
