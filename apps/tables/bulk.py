"""Reading millions of rows as Arrow columns, with the same cleaners as a row at a time.

Two things make it quick. Text is split as bytes, since no delimiter is part of a character in the encodings
that get here. And a column has few distinct cells, so only those are decoded and cleaned, once each.
"""

import io
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from apps.tables.cleaning import Unreadable
from apps.tables.mapping import Layout
from apps.tables.reading import Reading
from apps.tables.sheets import Block, TextSheet
from apps.tables.text import Record

Numbers = NDArray[np.int64]

# What a cleaned column holds in place of a value.
BAD = np.iinfo(np.int64).min
EMPTY = BAD + 1

BLOCKS_AHEAD = 2
SLOW_BYTES = 64 * 1024  # An irregular block is cut up until this little of it is left for the slow reader.
SLOW_ROWS = 50_000
MAX_REMEMBERED = 500_000


@dataclass
class Batch:
    lines: Numbers
    cells: Mapping[str, pa.Array]  # Raw bytes by field.
    encoding: str
    # A row's cells as text. Rows that Arrow split may turn out to be empty, totals or repeated headings.
    record: Callable[[int], list[str]]


class Cleaner:
    """Turns a column of raw cells into whole numbers, `EMPTY` or `BAD`."""

    def __init__(self, clean: Callable[[str], int | None]) -> None:
        self._clean = clean
        self._seen: dict[str, tuple[pa.Array, Numbers]] = {}

    def __call__(self, cells: pa.Array, encoding: str) -> Numbers:
        cells = pc.dictionary_encode(cells)
        known, values = self._seen.pop(encoding, (cells.dictionary[:0], np.empty(0, np.int64)))
        at = pc.index_in(cells.dictionary, known).fill_null(-1).to_numpy().copy()
        if len(new := cells.dictionary.filter(at < 0)):
            at[at < 0] = np.arange(len(known), len(known) + len(new))
            known = pa.concat_arrays([known, new])
            values = np.append(values, [self._value(raw, encoding) for raw in new.to_pylist()])
        if len(known) < MAX_REMEMBERED:
            self._seen[encoding] = known, values
        return values[at].take(cells.indices.to_numpy())  # type: ignore[no-any-return]

    def _value(self, raw: bytes, encoding: str) -> int:
        try:
            value = self._clean(raw.decode(encoding))
        except (Unreadable, UnicodeDecodeError):
            return BAD
        return EMPTY if value is None else value


class Names:
    """Gives each distinct name a number, so that a `Cleaner` can clean text."""

    def __init__(self) -> None:
        self.codes: dict[str, int] = {}

    def code(self, name: str | None) -> int | None:
        return None if name is None else self.codes.setdefault(name, len(self.codes))

    def column(self, codes: Numbers) -> pa.Array:
        names = pa.array(self.codes.keys(), pa.string(), size=len(self.codes))
        return pa.DictionaryArray.from_arrays(nullable(codes, np.int32), names, safe=False)


def nullable(values: Numbers, as_type: type[np.integer] = np.int64) -> pa.Array:
    missing = values <= EMPTY
    return pa.array(values.astype(as_type, copy=False), mask=missing if missing.any() else None)


def batches(reading: Reading, layout: Layout, varied: Collection[str]) -> Iterator[Batch]:
    """A sheet's rows. The columns of `varied` fields repeat too little to be dictionary-encoded."""
    sheet = layout.sheet
    if not isinstance(sheet, TextSheet) or (sheet.delimiter == "|" and sheet.encoding == "gb18030"):
        yield from _slowly(reading, layout, sheet.records(layout.line))
        return
    for piece in _split_ahead(_Splitter(sheet, layout, varied), sheet.blocks(layout.line)):
        reading.advance(layout)
        if isinstance(piece, Batch):
            yield piece
        else:
            yield from _slowly(reading, layout, sheet.split(piece.raw, piece.first_line))


def _split_ahead(splitter: "_Splitter", blocks: Iterable[Block]) -> Iterator[Batch | Block]:
    """Threads split the next blocks while the caller cleans this one."""
    coming: deque[Future[list[Batch | Block]]] = deque()
    with ThreadPoolExecutor(BLOCKS_AHEAD) as threads:
        for block in blocks:
            coming.append(threads.submit(list, splitter.split([block])))
            if len(coming) > BLOCKS_AHEAD:
                yield from coming.popleft().result()
        while coming:
            yield from coming.popleft().result()


def _slowly(reading: Reading, layout: Layout, records: Iterator[Record]) -> Iterator[Batch]:
    padding = [""] * len(layout.headings)
    data = (
        (line, cells + padding[len(cells) :])
        for line, cells in records
        if reading.is_data(layout, line, cells)
    )
    while some := list(islice(data, SLOW_ROWS)):
        reading.advance(layout)
        rows = [cells for _, cells in some]
        columns = {
            key: pa.array([row[at] for row in rows], pa.binary()) for key, at in layout.columns.items()
        }
        yield Batch(np.array([line for line, _ in some]), columns, "utf_8", rows.__getitem__)


class _Splitter:
    def __init__(self, sheet: TextSheet, layout: Layout, varied: Collection[str]) -> None:
        self._sheet = sheet
        widths = Counter(len(cells) for line, cells in sheet.top if line > layout.line and cells)
        width = max(max(widths, key=widths.__getitem__, default=0), max(layout.columns.values()) + 1)
        self._names = [str(at) for at in range(width)]
        self._columns = {key: str(at) for key, at in layout.columns.items()}
        self._surplus = self._names[len(layout.headings) :]
        self._types = dict.fromkeys(
            [*self._columns.values(), *self._surplus], pa.dictionary(pa.int32(), pa.binary())
        )
        self._types |= {name: pa.binary() for key, name in self._columns.items() if key in varied}

    def split(self, blocks: Iterable[Block]) -> Iterator[Batch | Block]:
        """Batches, and between them the small blocks that do not have one regular row on each line."""
        for block in blocks:
            if batch := self._batch(block):
                yield batch
                continue
            size = max(len(block.raw) // 8, SLOW_BYTES)
            smaller = list(self._sheet.cut(io.BytesIO(block.raw), block.first_line, size))
            yield from self.split(smaller) if smaller[1:] else smaller

    def _batch(self, block: Block) -> Batch | None:
        delimiter = self._sheet.delimiter
        if b'"' in block.raw and f'{delimiter} "'.encode() in block.raw:
            return None
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(block.raw),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(block.raw) + 1, column_names=self._names
                ),
                pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=self._types, include_columns=list(self._types)),
            )
        except pa.ArrowInvalid:
            return None
        columns = {name: _whole(table[name]) for name in self._types}
        surplus = (cell.strip() for name in self._surplus for cell in columns[name].dictionary.to_pylist())
        if len(table) != block.lines or any(surplus):
            return None
        lines = np.arange(block.first_line, block.first_line + block.lines)
        cells = {key: columns[name] for key, name in self._columns.items()}
        return Batch(lines, cells, self._sheet.encoding, _Lines(self._sheet, block).record)


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


@dataclass
class _Lines:
    sheet: TextSheet
    block: Block

    @cached_property
    def _raw(self) -> list[bytes]:
        return self.block.raw.split(b"\n")

    def record(self, index: int) -> list[str]:
        return next(self.sheet.split(self._raw[index], self.block.first_line + index), (0, []))[1]
