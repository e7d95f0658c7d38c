"""Cleaning millions of cells with the same cleaners as a row at a time.

A column has few distinct cells, so only those are decoded and cleaned, once each.
"""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from apps.tables.cleaning import Unreadable

Numbers = NDArray[np.int64]

# What a cleaned column holds in place of a value.
BAD = np.iinfo(np.int64).min
EMPTY = BAD + 1

MAX_REMEMBERED = 500_000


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
