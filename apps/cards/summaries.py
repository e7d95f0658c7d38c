"""Daily summaries of the card files, kept so that adding an export reads only that export.

Each is named for all that it was worked out from, so a stale one is never found.
"""

import os
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from django.conf import settings

from apps.accounts.digests import digest
from apps.cards.models import CardFile
from apps.cards.store import ALL_DATES, connect
from apps.cards.stretches import Shelf, folder, stretches, tidy
from apps.cards.transactions import Days, Transactions
from hardship.cards.tables import literal, load_merchant_kinds, load_table, rows_of
from hardship.vocabulary import MerchantKind

_MAGIC = b"PAR1"


@contextmanager
def summarised(
    name: str,
    query: str,
    *,
    numbers: Collection[str] | None = None,
    dates: tuple[date, date] = ALL_DATES,
    kinds: Mapping[str, MerchantKind] | None = None,
) -> Iterator[tuple[duckdb.DuckDBPyConnection, str]]:
    """A connection, and a query for the rows that `query` would give on those students' transactions.

    Each row must describe one `day` alone. A row with no day must be one that does no harm twice.
    """
    shelf = Shelf()
    transactions = Transactions(None if numbers is None else set(numbers) - shelf.declined)
    first, last = map(str, dates)
    with TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as scratch, connect(transactions) as con:
        maker = _Maker(con, transactions, query, kinds or {})
        parts = {}
        try:
            for files, days in stretches(transactions.files).items():
                if wanted := [day for day in days if first <= day <= last]:
                    stem = f"{shelf.label(files)}.{name}"
                    parts[maker.fetch(_covered(files, days), stem, Path(scratch))] = wanted
        finally:
            # A student may have withdrawn, or been erased, meanwhile.
            if maker.has_worked:
                tidy()
        yield con, _read(con, parts) if parts else maker.over({})


class _Maker:
    def __init__(
        self,
        con: duckdb.DuckDBPyConnection,
        transactions: Transactions,
        query: str,
        kinds: Mapping[str, MerchantKind],
    ) -> None:
        self._con, self._transactions, self._query, self._kinds = con, transactions, query, kinds
        self._sources = digest([duckdb.__version__, query, kinds, transactions.tables()])
        self.has_worked = False

    def fetch(self, days: Days, stem: str, scratch: Path) -> Path:
        """A private copy of the summary of those days: `tidy` may run at any time."""
        rows, last = self._transactions, max(map(max, days.values()))
        sources = [self._sources, rows.script(days), rows.kinds_of_row(days), rows.credits_until(last)]
        own = scratch / f"{stem}.{digest(sources)}.parquet"
        with suppress(FileNotFoundError):
            if _is_whole(shutil.copyfile(folder() / own.name, own)):
                return own
        self._con.execute(f"COPY ({self.over(days)}) TO {literal(own)}")
        _shelve(own, stem)
        return own

    def over(self, days: Days) -> str:
        if not self.has_worked:
            self._transactions.prepare(self._con)
            load_merchant_kinds(self._con, self._kinds)
            self.has_worked = True
        self._con.execute(self._transactions.script(days))
        return self._query


def _covered(files: Sequence[CardFile], days: Collection[str]) -> Days:
    """A file's own summary has all its days, so that it stays in use when a later export overlaps it."""
    if len(files) == 1:
        return {files[0]: files[0].rows_by_day}
    return {file: file.rows_by_day.keys() & days for file in files}


def _read(con: duckdb.DuckDBPyConnection, parts: Mapping[Path, list[str]]) -> str:
    """A query for those days of each summary. One scan of them all is quicker than one of each."""
    sources = ((day, at) for at, days in enumerate(parts.values()) for day in days)
    load_table(con, "parts", {"day": "DATE", "part": "BIGINT"}, sources)
    return f"""
        SELECT * EXCLUDE (file, part)
        FROM ({rows_of(parts)})
        LEFT JOIN parts USING (day) WHERE coalesce(part = file, day IS NULL)
    """


def _is_whole(summary: Path) -> bool:
    """A copy of the data folder may have been cut short. Parquet ends with the bytes that start it."""
    with summary.open("rb") as stream:
        stream.seek(max(summary.stat().st_size - len(_MAGIC), 1))
        return stream.read() == _MAGIC


def _shelve(own: Path, stem: str) -> None:
    spare = shutil.copyfile(own, own.with_suffix(".spare"))
    with spare.open("r+b") as stream:
        os.fsync(stream.fileno())
    folder().mkdir(mode=0o700, exist_ok=True)
    for superseded in folder().glob(f"{stem}.*"):
        superseded.unlink(missing_ok=True)
    spare.replace(folder() / own.name)
