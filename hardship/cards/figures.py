"""Each student's habits as numbers, from the tables `visits`, `days` and `calendar`.

Figures are means, shares, or rates over the days on which the student could have been seen, so a term of
cards compares with a year. A figure that cannot be known is NaN.
"""

from collections import defaultdict

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from hardship.cards.spending import TOTALS
from hardship.cards.visits import IS_MAIN_MEAL, IS_MEAL, IS_SPENDING

# A day is in term if it draws this share of a busy day's customers.
TERM_ATTENDANCE = 0.5
PRICE_PERCENTILES = (10, 25, 50, 75, 90)
PRICE_SHARES = tuple(f"share_under_p{percentile}" for percentile in PRICE_PERCENTILES)

# `bought` is empty on a day of top-ups or refunds alone.
DAYS = f"""
    SELECT student, day, {TOTALS}, sum(if(minute IS NOT NULL, fen, NULL))::BIGINT AS bought,
           min(if({IS_MEAL}, minute, NULL)) AS first_meal
    FROM visits GROUP BY ALL
"""
# A vacation belongs to the `period` (month) of the term that it follows.
CALENDAR = f"""
    WITH attendance AS (
        SELECT day, count(*) AS customers FROM days WHERE bought IS NOT NULL GROUP BY day
    ), classed AS (
        SELECT day, isodow(day) > 5 AS weekend,
               customers >= {TERM_ATTENDANCE} * quantile_disc(customers, 0.95) OVER () AS term
        FROM attendance
    )
    SELECT day, weekend, term,
           date_trunc('month', coalesce(
               max(day) FILTER (term) OVER (ORDER BY day), min(day) FILTER (term) OVER ()
           )) AS period
    FROM classed
"""

_ATTENDANCE = """
    WITH active AS NOT MATERIALIZED (
        SELECT *, bought AS fen, eaten AS meals FROM days JOIN calendar USING (day) WHERE bought IS NOT NULL
    ), stays AS (
        SELECT student, period, min(min(day)) OVER (PARTITION BY student) AS arrival
        FROM active GROUP BY student, period
    ), possible AS (
        SELECT student,
               nullif(count(*) FILTER (term), 0) AS term_days,
               nullif(count(*) FILTER (term AND weekend), 0) AS weekend_days,
               nullif(count(*) FILTER (NOT term), 0) AS vacation_days
        FROM stays JOIN calendar USING (period) WHERE day >= arrival GROUP BY student
    )
    SELECT student, term_days,
           count(*) AS active_days,
           count(*) FILTER (term) AS active_term_days,
           count(*) FILTER (term) / term_days AS active_share,
           count(*) FILTER (term AND meals >= 2) / term_days AS two_meal_share,
           count(*) FILTER (term AND meals = 3) / term_days AS three_meal_share,
           count(*) FILTER (term AND weekend AND meals > 0) / weekend_days AS weekend_share,
           count(*) FILTER (NOT term) / vacation_days AS vacation_share,
           avg(first_meal) / 60 AS first_meal_hour,
           avg(fen) FILTER (meals >= 2) / 100 AS full_day_spend,
           stddev_samp(fen) / 100 AS daily_spend_spread
    FROM active JOIN possible USING (student)
    GROUP BY student, term_days, weekend_days, vacation_days
"""

# By name, an aggregate and the visits that it is taken over.
Aggregates = dict[str, tuple[str, str]]

# Term-time totals. Their rates are quoted for 30 term days, unless they are daily.
_TOTALS: Aggregates = {
    "meals_per_month": ("count(*) FILTER (term)", IS_MEAL),
    "daily_spend": ("sum(fen) FILTER (term) / 100", IS_SPENDING),
    **{
        f"{purpose}_visits": ("count(*) FILTER (term AND fen > 0)", f"purpose = '{purpose}'")
        for purpose in ("breakfast", "lunch", "dinner", "snack", "shop", "library", "other")
    },
    **{
        f"{purpose}_spend": ("sum(fen) FILTER (term) / 100", f"purpose = '{purpose}'")
        for purpose in ("snack", "shop", "other")
    },
}

_ENTROPY = "entropy(minute // 30)"  # In bits, over half-hour bins.
_HABITS: Aggregates = {
    **{
        f"{purpose}_price": ("avg(fen) FILTER (fen > 0) / 100", f"purpose = '{purpose}'")
        for purpose in ("breakfast", "lunch", "dinner", "snack", "shop")
    },
    "weekend_price": ("avg(fen) FILTER (weekend) / 100", IS_MAIN_MEAL),
    "meal_price_spread": ("stddev_samp(fen) / 100", IS_MAIN_MEAL),
    "meals_per_100_yuan": ("10000 / avg(fen)", IS_MEAL),
    "swipes_per_meal": ("avg(swipes)", IS_MAIN_MEAL),
    "topup_size": ("sum(fen) / sum(swipes) / 100", "purpose = 'topup'"),
    "breakfast_entropy": (_ENTROPY, "purpose = 'breakfast' AND fen > 0"),
    "dining_entropy": (_ENTROPY, IS_MEAL),
    "shopping_entropy": (_ENTROPY, "purpose = 'shop' AND minute IS NOT NULL"),
    "library_entropy": (_ENTROPY, "purpose = 'library' AND minute IS NOT NULL"),
}


def measure_figures(con: DuckDBPyConnection) -> pd.DataFrame:
    """A row for each student who bought something."""
    summary = {"meals": ("count(*)", IS_MEAL), "meal_price": ("avg(fen) / 100", IS_MAIN_MEAL)}
    habits = _aggregate(con, summary | _TOTALS | _HABITS | _price_shares(con))
    figures = _by_student(con, _ATTENDANCE).join(habits).astype(float)
    figures = figures.fillna(dict.fromkeys(["meals", *_TOTALS], 0))
    for name in _TOTALS:
        figures[name] *= (1 if name == "daily_spend" else 30) / figures["term_days"]
    counts = dict.fromkeys(("active_days", "active_term_days", "meals"), "int64")
    # Threads add floats in any order; rounding keeps a rerun's ties, and so its ranks, the same.
    return figures.drop(columns="term_days").round(8).astype(counts).sort_index()


def _aggregate(con: DuckDBPyConnection, aggregates: Aggregates) -> pd.DataFrame:
    """A query for each set of visits, which is much quicker than a filter on each aggregate."""
    columns = defaultdict(list)
    for name, (aggregate, visits) in aggregates.items():
        columns[visits].append(f"{aggregate} AS {name}")
    query = "SELECT student, {} FROM visits LEFT JOIN calendar USING (day) WHERE {} GROUP BY student"
    parts = [_by_student(con, query.format(", ".join(each), visits)) for visits, each in columns.items()]
    return pd.concat(parts, axis=1)[list(aggregates)]


def _by_student(con: DuckDBPyConnection, query: str) -> pd.DataFrame:
    return (
        con.execute(f"SELECT * REPLACE (student::VARCHAR AS student) FROM ({query})")
        .df()
        .set_index("student")
    )


def _price_shares(con: DuckDBPyConnection) -> Aggregates:
    """The share of a student's lunches and dinners at or under each campus percentile."""
    tally = con.execute(f"SELECT fen, count(*) AS n FROM visits WHERE {IS_MAIN_MEAL} GROUP BY fen").df()
    if tally.empty:
        return dict.fromkeys(PRICE_SHARES, ("NULL", IS_MAIN_MEAL))
    prices = np.percentile(tally["fen"], PRICE_PERCENTILES, weights=tally["n"], method="inverted_cdf")
    return {
        name: (f"avg((fen <= {price})::INTEGER)", IS_MAIN_MEAL)
        for name, price in zip(PRICE_SHARES, prices, strict=True)
    }
