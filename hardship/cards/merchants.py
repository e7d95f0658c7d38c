"""What each merchant sells, judged by its name, its category and its hours."""

from typing import Literal

import pandas as pd
from duckdb import DuckDBPyConnection

from hardship.cards.merchant_words import kinds_named, names_a_religion
from hardship.vocabulary import MerchantKind, RowKind

Basis = Literal["name", "category", "hours", "default"]

RUSH_HOURS = (6, 7, 8, 11, 12, 17, 18)
MIN_CUSTOMERS = 50
MIN_MEALTIME_SHARE = 0.65
# Hot-water taps are busy at mealtimes too, but charge a few fen.
MIN_MEDIAN_FEN = 50

# One scan makes three tallies. The median comes from the tally of prices, so no list of sales is held.
_PROFILE = f"""
    WITH tallies AS MATERIALIZED (
        SELECT merchant, student, fen, category,
               count(*) FILTER (kind = '{RowKind.PURCHASE}') AS sales,
               count(*) FILTER (kind = '{RowKind.PURCHASE}' AND hour(moment) IN {RUSH_HOURS}) AS rushed
        FROM transactions
        WHERE merchant IS NOT NULL AND kind IN ('{RowKind.PURCHASE}', '{RowKind.REFUND}')
        GROUP BY GROUPING SETS ((merchant, student), (merchant, fen), (merchant, category))
    ), totals AS (
        SELECT merchant, sum(sales)::BIGINT AS sales, count(*) FILTER (sales > 0) AS customers,
               sum(rushed) / greatest(sum(sales), 1) AS mealtime_share
        FROM tallies WHERE student IS NOT NULL GROUP BY merchant
    ), medians AS (
        SELECT merchant, min(fen) AS median_fen
        FROM (
            SELECT merchant, fen FROM tallies WHERE fen IS NOT NULL
            QUALIFY 2 * sum(sales) OVER (PARTITION BY merchant ORDER BY fen)
                >= sum(sales) OVER (PARTITION BY merchant)
        ) GROUP BY merchant
    ), categories AS (
        SELECT merchant, first(category ORDER BY sales DESC, category) AS category
        FROM tallies WHERE category IS NOT NULL GROUP BY merchant
    )
    SELECT merchant, category, sales, customers, median_fen, mealtime_share
    FROM totals JOIN medians USING (merchant) LEFT JOIN categories USING (merchant)
    ORDER BY merchant
"""


def profile_merchants(con: DuckDBPyConnection) -> pd.DataFrame:
    """Each merchant's trade in figures, with the `kind` inferred from it and the `basis` for that."""
    rows = [
        (name, category, sales, customers, median, share, kind.value, basis)
        for name, category, sales, customers, median, share in con.execute(_PROFILE).fetchall()
        for kind, basis in [infer_kind(name, category, customers, median, share)]
    ]
    numbers = {"sales": "int64", "customers": "int64", "median_fen": "int64", "mealtime_share": "float64"}
    columns = ["merchant", "category", *numbers, "kind", "basis"]
    return pd.DataFrame(rows, columns=columns, dtype=object).astype(numbers).set_index("merchant")


def infer_kind(
    name: str, category: str | None, customers: int, median_fen: int, mealtime_share: float
) -> tuple[MerchantKind, Basis]:
    """Trust the name, then the hours, then the category: card systems file canteens under anything.

    Of several words the last decides, as in 食堂超市 or "hospital canteen". A merchant that hints at
    illness or religion never gets a kind that lets a model name it.
    """
    by_name, by_category = kinds_named(name), kinds_named(category)
    keeps_meal_hours = (
        customers >= MIN_CUSTOMERS and mealtime_share >= MIN_MEALTIME_SHARE and median_fen >= MIN_MEDIAN_FEN
    )
    basis: Basis
    if by_name:
        kind, basis = by_name[-1], "name"
    elif by_category and (
        by_category[-1] in (MerchantKind.MEALS, MerchantKind.HEALTH) or not keeps_meal_hours
    ):
        kind, basis = by_category[-1], "category"
    elif keeps_meal_hours:
        kind, basis = MerchantKind.MEALS, "hours"
    elif names_a_religion(name) or names_a_religion(category):
        kind, basis = MerchantKind.MEALS, "name" if names_a_religion(name) else "category"
    else:
        kind, basis = MerchantKind.OTHER, "default"

    medical = MerchantKind.HEALTH in by_name + by_category
    religious = names_a_religion(name) or names_a_religion(category)
    if kind is MerchantKind.MEALS and (medical or religious):
        return MerchantKind.PRIVATE_MEALS, basis
    if medical:
        return MerchantKind.HEALTH, "name" if MerchantKind.HEALTH in by_name else "category"
    if kind is MerchantKind.SHOP and religious:
        return MerchantKind.OTHER, basis
    return kind, basis
