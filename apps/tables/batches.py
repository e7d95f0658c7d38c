"""Splitting millions of rows into Arrow columns of raw cells.

Text is split as bytes, since no delimiter is part of a character in the encodings that get here.
"""

import io
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import compress, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from apps.tables.bulk import Numbers
from apps.tables.mapping import Layout
from apps.tables.reading import Reading
from apps.tables.sheets import Block, TextSheet
from apps.tables.text import Record

BLOCKS_AHEAD = 2
SLOW_BYTES = 64 * 1024  # An irregular block is cut up until this little of it is left for the slow reader.
SLOW_ROWS = 50_000


@dataclass
class Batch:
    lines: Numbers
    cells: Mapping[str, pa.Array]  # Raw bytes by field.
    encoding: str
    # A row's cells as text. Rows that Arrow split may turn out to be empty, totals or repeated headings.
    record: Callable[[int], list[str]]


def batches(reading: Reading, layout: Layout, varied: Collection[str]) -> Iterator[Batch]:
    """A sheet's rows, not quite in order. Columns of `varied` fields are not dictionary-encoded."""
    sheet = layout.sheet
    if not isinstance(sheet, TextSheet) or (sheet.delimiter == "|" and sheet.encoding == "gb18030"):
        yield from _slowly(reading, layout, sheet.records(layout.line))
        return
    for pieces in _split_ahead(_Splitter(sheet, layout, varied), sheet.blocks(layout.line)):
        reading.advance(layout)
        yield from (piece for piece in pieces if isinstance(piece, Batch))
        irregular = (piece for piece in pieces if isinstance(piece, Block))
        records = (record for each in irregular for record in sheet.split(each.raw, each.first_line))
        yield from _slowly(reading, layout, records)


def _split_ahead(splitter: "_Splitter", blocks: Iterable[Block]) -> Iterator[list[Batch | Block]]:
    """Threads split the next blocks while the caller cleans this one."""
    coming: deque[Future[list[Batch | Block]]] = deque()
    with ThreadPoolExecutor(BLOCKS_AHEAD) as threads:
        for block in blocks:
            coming.append(threads.submit(splitter.split, block))
            if len(coming) > BLOCKS_AHEAD:
                yield coming.popleft().result()
        yield from (each.result() for each in coming)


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

    def split(self, block: Block) -> list[Batch | Block]:
        """Batches, and the small blocks that do not have one regular row on each line."""
        if batch := self._batch(block.raw, block.first_line + np.arange(block.lines)):
            return [batch]
        if len(block.raw) < 2 * SLOW_BYTES:
            return [block]
        if sifted := self._sift(block):
            return sifted
        size = max(len(block.raw) // 8, SLOW_BYTES)
        smaller = list(self._sheet.cut(io.BytesIO(block.raw), block.first_line, size))
        return [piece for each in smaller for piece in self.split(each)] if smaller[1:] else [block]

    def _sift(self, block: Block) -> list[Batch | Block]:
        """Set aside the lines of another width, such as a report's page numbers. No cell may span lines."""
        lines = block.raw.removesuffix(b"\n").split(b"\n")
        if b'"' in block.raw and any(line.count(b'"') % 2 for line in lines):
            return []
        delimiter = self._sheet.delimiter.encode()
        regular = np.array([line.count(delimiter) for line in lines]) == len(self._names) - 1
        raw = b"\n".join(compress(lines, regular.tolist()))
        if not (batch := self._batch(raw, block.first_line + np.flatnonzero(regular))):
            return []
        return [
            batch,
            *(Block(lines[at], block.first_line + at, 1) for at in np.flatnonzero(~regular).tolist()),
        ]

    def _batch(self, raw: bytes, lines: Numbers) -> Batch | None:
        delimiter = self._sheet.delimiter
        if b'"' in raw and f'{delimiter} "'.encode() in raw:
            return None
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(raw),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=len(raw) + 1, column_names=self._names),
                pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=self._types, include_columns=list(self._types)),
            )
        except pa.ArrowInvalid:
            return None
        columns = {name: _whole(table[name]) for name in self._types}
        surplus = (cell.strip() for name in self._surplus for cell in columns[name].dictionary.to_pylist())
        if len(table) != len(lines) or any(surplus):
            return None
        raw_lines = cache(lambda: raw.split(b"\n"))

        def record(index: int) -> list[str]:
            return next(self._sheet.split(raw_lines()[index], int(lines[index])), (0, []))[1]

        cells = {key: columns[name] for key, name in self._columns.items()}
        return Batch(lines, cells, self._sheet.encoding, record)


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
