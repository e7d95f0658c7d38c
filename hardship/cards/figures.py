"""Each student's habits as numbers, from the table `visits`.

Figures are means, shares, or rates over the days on which the student could have been seen, so a term of
cards compares with a year. A figure that cannot be known is NaN.
"""

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from hardship.cards.visits import IS_MAIN_MEAL, IS_MEAL, IS_SPENDING, SPENDING_SUMMARY

# A day is in term if it draws this share of a busy day's customers.
TERM_ATTENDANCE = 0.5
PRICE_PERCENTILES = (10, 25, 50, 75, 90)
PRICE_SHARES = tuple(f"share_under_p{percentile}" for percentile in PRICE_PERCENTILES)

# A vacation belongs to the `period` (month) of the term that it follows.
CALENDAR = f"""
    WITH attendance AS (
        SELECT day, count(DISTINCT student) AS customers FROM visits WHERE minute IS NOT NULL GROUP BY day
    ), days AS (
        SELECT day, isodow(day) > 5 AS weekend,
               customers >= {TERM_ATTENDANCE} * quantile_disc(customers, 0.95) OVER () AS term
        FROM attendance
    )
    SELECT day, weekend, term,
           date_trunc('month', coalesce(
               max(day) FILTER (term) OVER (ORDER BY day), min(day) FILTER (term) OVER ()
           )) AS period
    FROM days
"""

_ATTENDANCE = f"""
    WITH days AS MATERIALIZED (
        SELECT student, day, weekend, term, period, sum(fen) AS fen, count(*) FILTER ({IS_MEAL}) AS meals,
               min(minute) FILTER ({IS_MEAL}) AS first_meal
        FROM visits JOIN calendar USING (day) WHERE minute IS NOT NULL GROUP BY ALL
    ), stays AS (
        SELECT student, period, min(min(day)) OVER (PARTITION BY student) AS arrival
        FROM days GROUP BY student, period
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
    FROM days JOIN possible USING (student)
    GROUP BY student, term_days, weekend_days, vacation_days
"""

# Term-time totals, each with the number of term days that its rate is quoted for.
_RATES = {
    "meals_per_month": (f"count(*) FILTER (term AND {IS_MEAL})", 30),
    "daily_spend": (f"sum(fen) FILTER (term AND {IS_SPENDING}) / 100", 1),
    **{
        f"{purpose}_visits": (f"count(*) FILTER (term AND purpose = '{purpose}' AND fen > 0)", 30)
        for purpose in ("breakfast", "lunch", "dinner", "snack", "shop", "library", "other")
    },
    **{
        f"{purpose}_spend": (f"sum(fen) FILTER (term AND purpose = '{purpose}') / 100", 30)
        for purpose in ("snack", "shop", "other")
    },
}

_HABITS = {
    **{
        f"{purpose}_price": f"avg(fen) FILTER (purpose = '{purpose}' AND fen > 0) / 100"
        for purpose in ("breakfast", "lunch", "dinner", "snack", "shop")
    },
    "weekend_price": f"avg(fen) FILTER ({IS_MAIN_MEAL} AND weekend) / 100",
    "meal_price_spread": f"stddev_samp(fen) FILTER ({IS_MAIN_MEAL}) / 100",
    "meals_per_100_yuan": f"10000 / avg(fen) FILTER ({IS_MEAL})",
    "swipes_per_meal": f"avg(swipes) FILTER ({IS_MAIN_MEAL})",
    "topup_size": "sum(fen) FILTER (purpose = 'topup') / sum(swipes) FILTER (purpose = 'topup') / 100",
    # In bits, over half-hour bins.
    **{
        f"{habit}_entropy": f"if(bool_or({rows}), entropy(minute // 30) FILTER ({rows}), NULL)"
        for habit, rows in {
            "breakfast": "purpose = 'breakfast' AND fen > 0",
            "dining": IS_MEAL,
            "shopping": "purpose = 'shop' AND minute IS NOT NULL",
            "library": "purpose = 'library' AND minute IS NOT NULL",
        }.items()
    },
}


def measure_figures(con: DuckDBPyConnection) -> pd.DataFrame:
    """A row for each student who bought something. Needs the tables `visits` and `calendar`."""
    columns = {name: f"coalesce({total}, 0)" for name, (total, _) in _RATES.items()}
    columns |= _HABITS | _price_shares(con)
    habits = con.execute(f"""
        SELECT student, {SPENDING_SUMMARY}, {", ".join(f"{sql} AS {name}" for name, sql in columns.items())}
        FROM visits LEFT JOIN calendar USING (day) GROUP BY student
    """).df()
    figures = con.execute(_ATTENDANCE).df().merge(habits, on="student").set_index("student").astype(float)
    for name, (_, days) in _RATES.items():
        figures[name] *= days / figures["term_days"]
    counts = dict.fromkeys(("active_days", "active_term_days", "meals"), "int64")
    # Threads add floats in any order; rounding keeps a rerun's ties, and so its ranks, the same.
    return figures.drop(columns=["term_days", "spend"]).round(8).astype(counts).sort_index()


def _price_shares(con: DuckDBPyConnection) -> dict[str, str]:
    """SQL for the share of a student's lunches and dinners at or under each campus percentile."""
    tally = con.execute(f"SELECT fen, count(*) AS n FROM visits WHERE {IS_MAIN_MEAL} GROUP BY fen").df()
    if tally.empty:
        return dict.fromkeys(PRICE_SHARES, "NULL")
    prices = np.percentile(tally["fen"], PRICE_PERCENTILES, weights=tally["n"], method="inverted_cdf")
    return {
        name: f"avg((fen <= {price})::INTEGER) FILTER ({IS_MAIN_MEAL})"
        for name, price in zip(PRICE_SHARES, prices, strict=True)
    }
