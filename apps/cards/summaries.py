"""Daily summaries of the card files, kept so that adding an export reads only that export.

Each is named for all that it was worked out from, so a stale one is never found.
"""

import os
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from django.conf import settings

from apps.cards.holdings import digest
from apps.cards.models import CardFile
from apps.cards.store import ALL_DATES, connect
from apps.cards.stretches import Shelf, stretches, tidy
from apps.cards.transactions import Transactions
from hardship.cards.tables import load_merchant_kinds
from hardship.vocabulary import MerchantKind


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
        parts = []
        for files, days in stretches(transactions.files).items():
            if wanted := [day for day in days if first <= day <= last]:
                own = maker.fetch(files, shelf.folder / f"{shelf.label(files)}.{name}", Path(scratch))
                parts.append(f"""
                    FROM read_parquet({_text(own)}, hive_partitioning = false)
                    WHERE day IS NULL OR day IN (SELECT unnest({wanted}::DATE[]))
                """)
        yield con, " UNION ALL ".join(parts) or maker.over({})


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
        self._is_prepared = False

    def fetch(self, files: Collection[CardFile], stem: Path, scratch: Path) -> Path:
        """A private copy of the summary of the days that all those files hold: `tidy` may run at any time."""
        common = sorted(set.intersection(*(set(file.rows_by_day) for file in files)))
        days = dict.fromkeys(files, common)
        sources = [self._sources, self._transactions.script(days), self._transactions.kinds_of_row(files)]
        kept = stem.with_name(f"{stem.name}.{digest(sources)[:32]}.parquet")
        own = scratch / kept.name
        with suppress(FileNotFoundError):
            return shutil.copyfile(kept, own)
        self._con.execute(f"COPY ({self.over(days)}) TO {_text(own)}")
        _shelve(own, kept, stem)
        return own

    def over(self, days: Mapping[CardFile, Collection[str]]) -> str:
        if not self._is_prepared:
            self._transactions.prepare(self._con)
            load_merchant_kinds(self._con, self._kinds)
            self._is_prepared = True
        self._con.execute(self._transactions.script(days))
        return self._query


def _shelve(own: Path, kept: Path, stem: Path) -> None:
    spare = shutil.copyfile(own, own.with_suffix(".spare"))
    with spare.open("r+b") as stream:
        os.fsync(stream.fileno())
    kept.parent.mkdir(mode=0o700, exist_ok=True)
    for superseded in kept.parent.glob(f"{stem.name}.*"):
        superseded.unlink(missing_ok=True)
    spare.replace(kept)
    # A student may have withdrawn, or been erased, meanwhile.
    tidy()


def _text(path: Path) -> str:
    return str(duckdb.ConstantExpression(str(path)))
