"""The database and its files at one moment, while the application runs.

Every app writes a file before the row that names it commits, and deletes it only after the row's deletion
has. So while nobody can commit, each row has its file. Writers wait just long enough for a read transaction
to begin and for the newest files to be pinned.
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction

from apps.portal.backup.files import Pins
from apps.portal.backup.schema import own_tables

PATIENCE_SECONDS = 300
# Well under PostgreSQL's deadlock timeout, so that the backup gives way and no one's work is aborted.
LOCK_MILLISECONDS = 300


@contextmanager
def snapshot() -> Iterator[dict[str, Path]]:
    """Within it, queries see that moment. It gives where to read each file, by its name."""
    with TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as folder, ExitStack() as stack:
        pins = Pins(Path(folder))
        pins.pin()
        with _writers_paused():
            stack.enter_context(_reading())
            files = pins.pin()
        yield files


@contextmanager
def _writers_paused() -> Iterator[None]:
    pause = "BEGIN IMMEDIATE"
    if connection.vendor == "postgresql":
        tables = ", ".join(map(connection.ops.quote_name, own_tables()))
        pause = f"BEGIN; SET LOCAL statement_timeout = {LOCK_MILLISECONDS}; LOCK {tables} IN SHARE MODE"
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other, other.cursor() as cursor:
            try:
                cursor.execute(pause)
            except OperationalError:
                if time.monotonic() > deadline:
                    raise
            else:
                yield
                return
        time.sleep(1)


@contextmanager
def _reading() -> Iterator[None]:
    with ExitStack() as stack:
        if connection.vendor == "postgresql":
            stack.enter_context(transaction.atomic())
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        else:
            # `atomic` would take SQLite's write lock, and keep it until the backup ends.
            cursor: Any = stack.enter_context(connection.cursor())
            cursor.execute("BEGIN DEFERRED")
            stack.callback(cursor.execute, "ROLLBACK")
        # Both databases fix the moment at the first read.
        connection.cursor().execute("SELECT count(*) FROM django_migrations")
        yield
