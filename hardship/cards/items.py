"""How often each student buys each item. An item is a price at a merchant: a dish, near enough."""

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray
from scipy.sparse import csr_array

from hardship.cards.visits import positions
from hardship.vocabulary import MerchantKind, RowKind

MAX_ITEMS = 4000
MIN_BUYERS = 10
BATCH_ROWS = 2_000_000
# An item's key is its merchant's position times this, plus its price in fen.
PRICES = 2**40

_SELLERS = f"""
    SELECT merchant, sells FROM merchant_kinds
    WHERE sells IN ('{MerchantKind.MEALS}', '{MerchantKind.PRIVATE_MEALS}', '{MerchantKind.SHOP}')
    ORDER BY merchant
"""
_PURCHASES = f"""
    SELECT position, seller * {PRICES} + fen AS key
    FROM transactions
    JOIN ({positions("$1", "merchant", "seller")}) USING (merchant)
    JOIN ({positions("$2", "student", "position")}) USING (student)
    WHERE kind = '{RowKind.PURCHASE}'
"""


def count_items(con: DuckDBPyConnection, students: pd.Index) -> csr_array:
    """A sparse students × items table of the most widely bought items. Needs `merchant_kinds`."""
    sellers = con.execute(_SELLERS).df()
    bought, keys = _count_purchases(con, sellers["merchant"].tolist(), students.tolist())
    sells = sellers["sells"].to_numpy()[keys // PRICES]
    private = sells == MerchantKind.PRIVATE_MEALS
    # Someone who mostly eats where models may not look gets no items: the gap would give them away.
    in_sight = bought @ (sells == MerchantKind.MEALS) > bought @ private
    bought.data *= np.repeat(in_sight, np.diff(bought.indptr))
    bought.eliminate_zeros()
    buyers = np.where(private, 0, bought.count_nonzero(axis=0))
    widest = np.argsort(-buyers, kind="stable")[:MAX_ITEMS]
    return bought[:, widest[buyers[widest] >= MIN_BUYERS]].sorted_indices()


def _count_purchases(
    con: DuckDBPyConnection, merchants: list[str], students: list[str]
) -> tuple[csr_array, NDArray[np.int64]]:
    """Students × everything bought, and each column's key. SciPy counts faster than SQL here."""
    shape = (len(students), len(merchants) * PRICES)
    total = csr_array(shape, dtype=np.int32)
    for batch in con.sql(_PURCHASES, params=[merchants, students]).to_arrow_reader(BATCH_ROWS):
        cells = batch["position"].to_numpy(), batch["key"].to_numpy()
        total += csr_array((np.ones(len(batch), np.int32), cells), shape)
    columns, keys = pd.factorize(total.indices, sort=True)
    return csr_array((total.data, columns, total.indptr), (len(students), len(keys))), keys.astype(np.int64)
