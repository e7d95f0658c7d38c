"""DuckDB connections for reading the card files."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date
from tempfile import TemporaryDirectory

import duckdb
from django.conf import settings
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal
from apps.cards.models import CardFile
from apps.cards.transactions import Transactions

MEMORY_LIMIT = "2GB"
ALL_DATES = (date.min, date.max)


@contextmanager
def open_transactions(
    numbers: Collection[str] | None = None, dates: tuple[date, date] = ALL_DATES
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with the view `transactions`: of those students (or all holders), on those days."""
    transactions = Transactions(numbers)
    with connect(transactions) as con:
        transactions.prepare(con)
        con.execute(transactions.script(transactions.between(*map(str, dates))))
        yield con


@contextmanager
def connect(transactions: Transactions) -> Iterator[duckdb.DuckDBPyConnection]:
    with _explaining_loss(transactions.files), TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as spill:
        config: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "preserve_insertion_order": False,
            # In bits. Up to this many students are grouped in an array, with no hashing.
            "perfect_ht_threshold": 16,
        }
        with duckdb.connect(config=config) as con:
            con.execute("SET enable_progress_bar = false")
            yield con


@contextmanager
def _explaining_loss(files: Collection[CardFile]) -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, OSError) as error:
        if CardFile.objects.filter(stored_as__in=[file.stored_as for file in files]).count() < len(files):
            raise Refusal(
                gettext("An import was undone while its cards were being read. Try again.")
            ) from None
        for file in files:
            file.require_rows()
        if isinstance(error, duckdb.IOException):
            # Such as a full disk, which commands then report in one line.
            raise OSError(str(error).splitlines()[0]) from error
        raise
