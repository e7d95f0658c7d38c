"""Friend circles: who is often at the same counter at the same time. Only models ever see one.

    R_A(B) = Σᵢ R_Ai(B) / C_A(i) × |S| / S_A(i)

A came to counter i C_A(i) times, met B there on R_Ai(B) of them, and met S_A(i) of the |S| students.
Source: Eq. 17 of the MD-KNN paper (see docs/methods/circles.md).
"""

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from hardship.vocabulary import MerchantKind, RowKind

MOST_FRIENDS = 10
MIN_MEETINGS = 5
# A busier minute is split in order of payment, so that the work grows in step with the purchases.
LARGEST_PARTY = 6
# A campus with more meals than this is read one week in two, three or more.
MOST_MEALS = 2_000_000
BLOCK = 500

# Meeting at a halal canteen or a clinic would stand in for religion or illness.
_QUEUES = f"""
    WITH counters AS (
        SELECT merchant, row_number() OVER (ORDER BY merchant)::INTEGER AS counter FROM merchant_kinds
        WHERE sells IN ('{MerchantKind.MEALS}', '{MerchantKind.SHOP}')
    )
    SELECT position, counter, (epoch_us(moment) // 60000000)::INTEGER AS minute
    FROM transactions JOIN counters USING (merchant) JOIN students USING (student)
    WHERE kind = '{RowKind.PURCHASE}' AND epoch_us(moment) // 604800000000 % ? = 0
    -- Hashed once, tied students would keep the same neighbours every day.
    ORDER BY counter, moment, hash(hash(student, moment))
"""


def find_circles(con: DuckDBPyConnection, meals: pd.Series) -> csr_array:
    """True where the column is the row's friend. Needs `merchant_kinds` and `students`."""
    size = len(meals)
    queues = con.execute(_QUEUES, [1 + int(meals.sum()) // MOST_MEALS]).fetchnumpy()
    students, counters, minutes = (np.asarray(queues[name]) for name in ("position", "counter", "minute"))
    if not len(students):
        return csr_array((size, size), dtype=bool)
    parties, width = _parties(counters, minutes), int(counters.max()) + 1
    shape = (size * width, parties[-1] + 1)
    # A row for each student at each counter.
    joined = _incidence(students * width + counters, parties, shape)
    members = _incidence(parties, students, (shape[1], size))
    blocks = {first: slice(first * width, (first + BLOCK) * width) for first in range(0, size, BLOCK)}
    return vstack([_closest(joined[rows], members, width, first) for first, rows in blocks.items()], "csr")


def _parties(counters: NDArray[np.int32], minutes: NDArray[np.int32]) -> NDArray[np.int32]:
    """A number for each group that paid together."""
    place = np.arange(len(minutes))
    first = np.r_[True, (np.diff(counters) != 0) | (np.diff(minutes) != 0)]
    in_minute = place - np.maximum.accumulate(place * first)
    return np.asarray(np.cumsum(in_minute % LARGEST_PARTY == 0, dtype=np.int32) - 1)


def _incidence(rows: NDArray[np.int32], columns: NDArray[np.int32], shape: tuple[int, int]) -> csr_array:
    """Several swipes in one party count once."""
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape).astype(np.float32)


def _closest(joined: csr_array, members: csr_array, width: int, first: int) -> csr_array:
    """The circles of a block of students, of whom the first has the position `first`."""
    met, size = joined @ members, joined.shape[0] // width
    visits, acquaintances = np.diff(joined.indptr), np.diff(met.indptr) - 1
    # |S| is the same for everyone, and changes nobody's closest.
    weights = 1 / np.maximum(visits * acquaintances.astype(np.float32), 1)
    # One product sums over the counters twice: meetings as its real part, intimacy as its imaginary one.
    rows = np.arange(len(weights), dtype=np.int32)
    by_student = csr_array(((1 + 1j * weights).astype(np.complex64), (rows // width, rows)))
    pairs = (by_student @ met).tocoo()
    often = (pairs.data.real >= MIN_MEETINGS) & (pairs.row + first != pairs.col)
    row, column, intimacy = pairs.row[often], pairs.col[often], pairs.data.imag[often]
    order = np.lexsort((column, -intimacy, row))
    closest = order[np.arange(len(order)) - row[order].searchsorted(row[order]) < MOST_FRIENDS]
    return csr_array((np.ones(len(closest), bool), (row[closest], column[closest])), (size, met.shape[1]))
