"""What each merchant sells, judged by its name, its category and its hours."""

from typing import Literal, NamedTuple

from duckdb import DuckDBPyConnection

from hardship.cards.merchant_words import kinds_named, names_a_religion
from hardship.vocabulary import MIN_CUSTOMERS, MerchantKind, RowKind

Basis = Literal["name", "category", "hours", "default"]

RUSH_HOURS = (6, 7, 8, 11, 12, 17, 18)
MIN_MEALTIME_SHARE = 0.65
# Hot-water taps are busy at mealtimes too, but charge a few fen.
PETTY_FEN = 50

# A merchant with refunds alone needs a kind too, or a clinic's refund would pass for other spending.
_TRADE = f"""
    SELECT *, kind = '{RowKind.PURCHASE}' AS sold FROM transactions
    WHERE merchant IS NOT NULL AND kind IN ('{RowKind.PURCHASE}', '{RowKind.REFUND}')
"""
# Rows of two shapes, both of which add up over exports: a day's sales, and enough of the customers.
TALLIES = f"""
    SELECT merchant, category, moment::DATE AS day,
           sum(sold::INTEGER)::BIGINT AS sales, sum(if(sold, fen, 0))::BIGINT AS fen,
           sum((sold AND hour(moment) IN {RUSH_HOURS})::INTEGER)::BIGINT AS rushed,
           sum((sold AND fen < {PETTY_FEN})::INTEGER)::BIGINT AS petty
    FROM ({_TRADE}) GROUP BY ALL
    UNION ALL BY NAME
    SELECT merchant, unnest(min(customer, {MIN_CUSTOMERS})) AS customer
    FROM (SELECT DISTINCT merchant, hash(student) AS customer FROM ({_TRADE}) WHERE sold) GROUP BY merchant
"""
_PROFILES = f"""
    WITH tallies AS MATERIALIZED ({{tallies}}), categories AS (
        SELECT merchant, first(category ORDER BY sales DESC, category) AS category
        FROM (SELECT merchant, category, sum(sales) AS sales FROM tallies GROUP BY ALL)
        WHERE category IS NOT NULL GROUP BY merchant
    )
    SELECT merchant, categories.category, sum(sales)::BIGINT,
           least(count(DISTINCT customer), {MIN_CUSTOMERS}),
           (sum(fen) // greatest(sum(sales), 1))::BIGINT,
           sum(petty) / greatest(sum(sales), 1), sum(rushed) / greatest(sum(sales), 1)
    FROM tallies LEFT JOIN categories USING (merchant) GROUP BY ALL ORDER BY merchant
"""


class Profile(NamedTuple):
    category: str | None
    sales: int
    customers: int  # Counted up to `MIN_CUSTOMERS`.
    mean_fen: int
    mealtime_share: float
    kind: MerchantKind
    basis: Basis


def profile_merchants(con: DuckDBPyConnection, tallies: str = TALLIES) -> dict[str, Profile]:
    """Each merchant's trade in figures, and the kind inferred from it."""
    rows, profiles = con.execute(_PROFILES.format(tallies=tallies)).fetchall(), {}
    for name, category, sales, customers, fen, petty, rushed in rows:
        inferred = infer_kind(name, category, customers, petty, rushed)
        profiles[name] = Profile(category, sales, customers, fen, rushed, *inferred)
    return profiles


def infer_kind(
    name: str, category: str | None, customers: int, petty_share: float, mealtime_share: float
) -> tuple[MerchantKind, Basis]:
    """Trust the name, then the hours, then the category: card systems file canteens under anything.

    Of several words the last decides, as in 食堂超市 or "hospital canteen". A merchant that hints at
    illness or religion never gets a kind that lets a model name it.
    """
    by_name, by_category = kinds_named(name), kinds_named(category)
    keeps_meal_hours = (
        customers >= MIN_CUSTOMERS and mealtime_share >= MIN_MEALTIME_SHARE and petty_share < 0.5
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
