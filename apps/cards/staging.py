"""Writing one card export as a Parquet file, ready to be moved into the store."""

import hashlib
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from apps.accounts.refusal import Refusal
from apps.cards import dialect
from apps.cards.models import CardFile
from apps.cards.parsing import Parser
from apps.cards.row_types import Meanings
from apps.tables.batches import batches
from apps.tables.bulk import Numbers
from apps.tables.dates import DAY, as_datetime
from apps.tables.mapping import Layout
from apps.tables.phrases import phrase as _
from apps.tables.reading import FIRST_ROWS, Reading

MAX_TYPES = 500
MAX_MERCHANTS = 100_000

_NAMES = pa.dictionary(pa.int32(), pa.string())
SCHEMA = pa.schema(
    {
        "holder": _NAMES,  # A student's number or, if `is_card`, a card's.
        "is_card": pa.bool_(),
        "moment": pa.timestamp("ms"),
        "type": _NAMES,
        "fen": pa.int64(),
        "merchant": _NAMES,
        "category": _NAMES,
        "balance": pa.int64(),
    }
)


@dataclass
class Staged:
    file: CardFile  # Not saved yet.
    path: Path
    holders: set[str] = field(default_factory=set)
    has_times: bool = False
    has_merchants: bool = False


def stage(reading: Reading, layout: Layout, meanings: Meanings) -> Staged:
    """Read on the likeliest assumptions, and once more if the whole file turns out to contradict them."""
    go_back, assumed = reading.bookmark(), dialect.assume(reading, layout)
    parser = Parser(reading, layout, assumed, meanings)
    staged = _Stager(reading, layout, parser, meanings).run()
    settled = dialect.settle(reading, layout, assumed, parser.purse, parser.calendar)
    if settled == assumed:
        return staged
    go_back()
    return _Stager(reading, layout, Parser(reading, layout, settled, meanings), meanings).run()


class _Stager:
    def __init__(self, reading: Reading, layout: Layout, parser: Parser, meanings: Meanings) -> None:
        self._reading, self._layout, self._parser, self._meanings = reading, layout, parser, meanings
        self._days: Counter[int] = Counter()
        self._signs = np.zeros((MAX_TYPES, 3), np.int64)  # Rows of each type below, at and above zero.
        self._has_times = False

    def run(self) -> Staged:
        name = uuid.uuid4()
        path = self._reading.scratch / name.hex
        write_parquet(self._tables(), path)
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
        signs = zip(self._parser.types.codes, self._signs.tolist(), strict=False)
        file = CardFile(
            name=self._layout.sheet.name,
            stored_as=name,
            digest=digest,
            rows=self._days.total(),
            rows_by_day={as_datetime(DAY * day).date().isoformat(): rows for day, rows in self._days.items()},
            rows_by_type={each: [sum(rows), rows[2], rows[0]] for each, rows in signs if any(rows)},
        )
        holders, merchants = self._parser.holders.codes, self._parser.merchants.codes
        return Staged(file, path, set(holders), self._has_times, bool(merchants))

    def _tables(self) -> Iterator[pa.Table]:
        varied = "time" if "time" in self._layout.columns else "date"
        for batch in batches(self._reading, self._layout, [varied]):
            rows = self._parser.parse(batch)
            if len(self._parser.types.codes) > MAX_TYPES or len(self._parser.merchants.codes) > MAX_MERCHANTS:
                message = _(
                    "A file may have up to %(types)s types of row and %(merchants)s merchants. "
                    "Check that the right columns were chosen."
                )
                raise Refusal(message % {"types": MAX_TYPES, "merchants": MAX_MERCHANTS})
            if len(rows["fen"]):
                self._tally(rows)
                table = self._parser.table(rows)
                self._show(table, rows)
                yield table

    def _tally(self, rows: dict[str, Numbers]) -> None:
        days = rows["moment"] // DAY
        self._has_times = self._has_times or bool((rows["moment"] != days * DAY).any())
        counts = np.bincount(days)
        self._days.update({int(day): int(counts[day]) for day in np.flatnonzero(counts)})
        cells = 3 * rows["type"] + np.sign(rows["fen"]) + 1
        self._signs += np.bincount(cells, minlength=self._signs.size).reshape(-1, 3)

    def _show(self, table: pa.Table, rows: dict[str, Numbers]) -> None:
        labels = [_("Student or card"), _("Date and time"), _("Type of row")]
        labels += [_("Counts as"), _("Amount, ¥"), _("Merchant")]
        first = table.slice(0, FIRST_ROWS).drop_columns("moment").to_pylist()
        for row, moment in zip(first, rows["moment"][:FIRST_ROWS].tolist(), strict=True):
            meaning = self._meanings(row["type"]) or _("Unknown")
            amount = f"{row['fen'] / 100:.2f}"
            self._reading.show(
                labels, [row["holder"], as_datetime(moment), row["type"], meaning, amount, row["merchant"]]
            )


def write_parquet(tables: Iterable[pa.Table], path: Path) -> None:
    """A thread writes each table while the next is being made."""
    names = [each.name for each in SCHEMA if each.type == _NAMES]
    options = {"use_dictionary": names, "write_statistics": ["moment"], "store_schema": False}
    options["column_encoding"] = dict.fromkeys(("moment", "fen", "balance"), "DELTA_BINARY_PACKED")
    with pq.ParquetWriter(path, SCHEMA, **options) as writer, ThreadPoolExecutor(1) as behind:
        writing = behind.submit(lambda: None)
        for table in tables:
            writing.result()
            writing = behind.submit(writer.write_table, table)
        writing.result()
