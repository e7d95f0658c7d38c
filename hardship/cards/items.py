"""How often each student buys each item. An item is a price at a merchant: a dish, near enough."""

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array

from hardship.cards.visits import temporary_table
from hardship.vocabulary import MerchantKind, RowKind

MAX_ITEMS = 4000
MIN_BUYERS = 10

_PURCHASES = f"""
    SELECT student, merchant, fen, sells, count(*)::INTEGER AS times
    FROM transactions JOIN merchant_kinds USING (merchant)
    WHERE kind = '{RowKind.PURCHASE}'
      AND sells IN ('{MerchantKind.MEALS}', '{MerchantKind.PRIVATE_MEALS}', '{MerchantKind.SHOP}')
    GROUP BY ALL
"""

# Someone who mostly eats where models may not look gets no items: the gap would give them away.
_COUNTS = f"""
    WITH named AS (
        SELECT student, merchant, fen, times FROM purchases
        WHERE sells <> '{MerchantKind.PRIVATE_MEALS}' AND student IN (
            SELECT student FROM purchases WHERE sells <> '{MerchantKind.SHOP}'
            GROUP BY student HAVING 2 * sum(times) FILTER (sells = '{MerchantKind.MEALS}') > sum(times)
        )
    ), items AS (
        SELECT merchant, fen, row_number() OVER (ORDER BY count(*) DESC, merchant, fen) - 1 AS item
        FROM named GROUP BY merchant, fen HAVING count(*) >= {MIN_BUYERS} QUALIFY item < {MAX_ITEMS}
    ), students AS (
        SELECT unnest($1::VARCHAR[]) AS student, unnest(range(len($1::VARCHAR[]))) AS position
    )
    SELECT position::INTEGER AS position, item::INTEGER AS item, times
    FROM named JOIN items USING (merchant, fen) JOIN students USING (student)
"""


def count_items(con: DuckDBPyConnection, students: pd.Index) -> csr_array:
    """A sparse students × items table of the most widely bought items. Needs `merchant_kinds`."""
    with temporary_table(con, "purchases", _PURCHASES):
        counts = con.execute(_COUNTS, [students.tolist()]).fetchnumpy()
    shape = (len(students), int(np.max(counts["item"], initial=-1)) + 1)
    return csr_array((counts["times"], (counts["position"], counts["item"])), shape=shape)
