"""Taking the minutes and seconds out of a column of times, whatever else its cells say.

What remains has one spelling for each hour, so there are few cells left to read one by one.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from apps.tables.bulk import Numbers

_ENDS_IN_AN_HOUR = re.compile(r"(^|[ '_TtMm日午])\d\d?$")
_ZERO = ord("0")


def to_the_hour(cells: pa.Array) -> tuple[pa.Array, Numbers]:
    """The cells with zeros for the `:07:09.123` from their first colon on, and the seconds so taken."""
    offsets = np.frombuffer(cells.buffers()[1], np.int32)[cells.offset :][: len(cells) + 1]
    colons = pc.find_substring(cells, b":").to_numpy()
    cursor = _Cursor(
        cells.buffers()[2], np.where(colons < 0, offsets[1:], offsets[:-1] + colons), offsets[1:]
    )
    minutes, found = cursor.take_sixtieths(colons >= 0)
    seconds, found = cursor.take_sixtieths(found)
    cursor.clear_fraction(found)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(cursor.text)]
    return pa.Array.from_buffers(pa.binary(), len(cells), buffers), 60 * minutes + seconds


def first_colon_ends_the_hour(cell: str) -> bool:
    """If it does not, as in 19.07:09 or 190709+05:30, `to_the_hour` took the wrong digits."""
    before, colon, _rest = cell.partition(":")
    return not colon or bool(_ENDS_IN_AN_HOUR.search(before))


class _Cursor:
    """A place in each cell. Every method moves it only in the `chosen` cells."""

    def __init__(self, text: pa.Buffer, at: NDArray[np.int32], ends: NDArray[np.int32]) -> None:
        # Spare bytes at the end can be looked at, and written to, for no cell.
        self.text = np.append(np.frombuffer(text, np.uint8), np.zeros(3, np.uint8))
        self._at, self._ends = at.astype(np.int64), ends

    def take_sixtieths(self, chosen: NDArray[np.bool_]) -> tuple[Numbers, NDArray[np.bool_]]:
        first, second = self._ahead(1) - _ZERO, self._ahead(2) - _ZERO
        has_two = second < 10
        found = chosen & (self._ahead(0) == ord(":")) & (first < np.where(has_two, 6, 10))
        self._at += found
        self._clear(found)
        self._clear(found & has_two)
        return np.where(has_two, 10 * first + second, first).astype(np.int64) * found, found

    def clear_fraction(self, chosen: NDArray[np.bool_]) -> None:
        chosen = chosen & np.isin(self._ahead(0), list(b".,:"))
        self._at += chosen
        while (chosen := chosen & (self._ahead(0) - _ZERO < 10)).any():
            self._clear(chosen)

    def _ahead(self, by: int) -> NDArray[np.uint8]:
        at = self._at + by
        return self.text[at] * (at < self._ends)

    def _clear(self, chosen: NDArray[np.bool_]) -> None:
        self.text[np.where(chosen, self._at, -1)] = _ZERO
        self._at += chosen
