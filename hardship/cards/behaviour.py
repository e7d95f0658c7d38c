"""What cards say about each student, as evidence for models."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import pandas as pd
from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array

from hardship.cards.circles import find_circles
from hardship.cards.figures import CALENDAR, DAYS, measure_figures
from hardship.cards.items import count_items
from hardship.cards.spending import SUMMARY
from hardship.cards.tables import load_merchant_kinds, temporary_table
from hardship.cards.visits import visits_query
from hardship.vocabulary import MealHours, MerchantKind

_MONTHLY = f"""
    SELECT student::VARCHAR AS student, date_trunc('month', day) AS month, {SUMMARY}
    FROM days GROUP BY days.student, month ORDER BY 1, 2
"""
# As the rows of the figures.
_NUMBER_STUDENTS = """
    CREATE OR REPLACE TEMP TABLE students AS
    SELECT student, (row_number() OVER (ORDER BY student::VARCHAR) - 1)::INTEGER AS position
    FROM (SELECT DISTINCT student FROM days WHERE bought IS NOT NULL)
"""


@dataclass(frozen=True)
class Behaviour:
    """Nothing here depends on health spending, subsidies or balances."""

    figures: pd.DataFrame  # Indexed by student; money in yuan.
    monthly: pd.DataFrame  # student, month (its first day), spend, meals, meal_price.
    items: csr_array  # Purchases of each (merchant, price), a row for each row of `figures`.
    circles: csr_array  # Each row's friends, by their rows. For models only: never store or show it.
    term_days: int  # How many the cards cover.


def measure_figures_alone(
    con: DuckDBPyConnection, merchant_kinds: Mapping[str, MerchantKind], hours: MealHours
) -> pd.DataFrame:
    """`Behaviour.figures`, without the cost of the rest."""
    with _visits(con, merchant_kinds, hours):
        return measure_figures(con)


def measure_behaviour(
    con: DuckDBPyConnection, merchant_kinds: Mapping[str, MerchantKind], hours: MealHours
) -> Behaviour:
    """Scans the transactions three times: for visits, for items and for circles."""
    with _visits(con, merchant_kinds, hours):
        figures = measure_figures(con)
        monthly = con.execute(_MONTHLY).df()
        [(term_days,)] = con.execute("SELECT count(*) FROM calendar WHERE term").fetchall()
        con.execute(_NUMBER_STUDENTS)
    items, circles = count_items(con, len(figures)), find_circles(con, figures["meals"])
    return Behaviour(figures, monthly, items, circles, term_days)


@contextmanager
def _visits(con: DuckDBPyConnection, kinds: Mapping[str, MerchantKind], hours: MealHours) -> Iterator[None]:
    load_merchant_kinds(con, kinds)
    visits = f"FROM ({visits_query(hours)}) WHERE purpose <> '{MerchantKind.HEALTH}'"
    with (
        temporary_table(con, "visits", visits),
        temporary_table(con, "days", DAYS),
        temporary_table(con, "calendar", CALENDAR),
    ):
        yield
