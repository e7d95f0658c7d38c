"""How often each student buys each item. An item is a price at a merchant: a dish, near enough."""

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray
from scipy.sparse import csr_array

from hardship.vocabulary import MerchantKind, RowKind

MAX_ITEMS = 4000
MIN_BUYERS = 10
BATCH_ROWS = 2_000_000
# An item's key is its merchant's position times this, plus its price in fen.
PRICES = 2**40

_PURCHASES = f"""
    SELECT position, seller::BIGINT * {PRICES} + fen AS key
    FROM transactions JOIN merchant_kinds USING (merchant) JOIN students USING (student)
    WHERE kind = '{RowKind.PURCHASE}'
      AND sells IN ('{MerchantKind.MEALS}', '{MerchantKind.PRIVATE_MEALS}', '{MerchantKind.SHOP}')
"""


def count_items(con: DuckDBPyConnection, students: int) -> csr_array:
    """A sparse students × items table of the most widely bought. Needs `merchant_kinds` and `students`."""
    kinds = con.execute("SELECT sells::VARCHAR AS sells FROM merchant_kinds ORDER BY seller").df()["sells"]
    bought, keys = _count_purchases(con, students, len(kinds))
    sells = kinds.to_numpy()[keys // PRICES]
    private = sells == MerchantKind.PRIVATE_MEALS
    # Someone who mostly eats where models may not look gets no items: the gap would give them away.
    in_sight = bought @ (sells == MerchantKind.MEALS) > bought @ private
    bought.data *= np.repeat(in_sight, np.diff(bought.indptr))
    bought.eliminate_zeros()
    buyers = np.where(private, 0, bought.count_nonzero(axis=0))
    widest = np.argsort(-buyers, kind="stable")[:MAX_ITEMS]
    return bought[:, widest[buyers[widest] >= MIN_BUYERS]].sorted_indices()


def _count_purchases(
    con: DuckDBPyConnection, students: int, merchants: int
) -> tuple[csr_array, NDArray[np.int64]]:
    """Students × everything bought, and each column's key. SciPy counts faster than SQL here."""
    shape = (students, merchants * PRICES)
    total = csr_array(shape, dtype=np.int32)
    for batch in con.sql(_PURCHASES).to_arrow_reader(BATCH_ROWS):
        cells = batch["position"].to_numpy(), batch["key"].to_numpy()
        total += csr_array((np.ones(len(batch), np.int32), cells), shape)
    columns, keys = pd.factorize(total.indices, sort=True)
    return csr_array((total.data, columns, total.indptr), (students, len(keys))), keys.astype(np.int64)
