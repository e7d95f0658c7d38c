"""What cards say about each student: a summary for exports, and the evidence for models."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection
from scipy.sparse import csr_array

from hardship.cards.circles import find_circles
from hardship.cards.figures import CALENDAR, measure_figures
from hardship.cards.items import count_items
from hardship.cards.visits import SPENDING_SUMMARY, known_merchants, temporary_table, visits_query
from hardship.vocabulary import MealHours, MerchantKind


@dataclass(frozen=True)
class Behaviour:
    """Nothing here depends on health spending, subsidies or balances."""

    figures: pd.DataFrame  # Indexed by student; money in yuan.
    monthly: pd.DataFrame  # student, month (its first day), spend, meals, meal_price.
    items: csr_array  # Purchases of each (merchant, price), a row for each row of `figures`.
    circles: csr_array  # Each row's friends, by their rows. For models only: never store or show it.
    term_days: int  # How many the cards cover.


def summarise_spending(
    con: DuckDBPyConnection, merchant_kinds: Mapping[str, MerchantKind], hours: MealHours
) -> pd.DataFrame:
    """Each student's `spend` (less refunds), `meals` and `meal_price` (mean lunch or dinner), to the fen."""
    query = f"SELECT student, {SPENDING_SUMMARY} FROM ({visits_query(hours)}) GROUP BY ALL ORDER BY student"
    with known_merchants(con, merchant_kinds):
        summary = con.execute(query).df().set_index("student")
    # Python's rounding agrees with how a price prints; NumPy's can differ from it at half a fen.
    summary["meal_price"] = np.array([round(price, 2) for price in summary["meal_price"].tolist()])
    return summary


def measure_figures_alone(
    con: DuckDBPyConnection, merchant_kinds: Mapping[str, MerchantKind], hours: MealHours
) -> pd.DataFrame:
    """`Behaviour.figures`, without the cost of the rest."""
    with known_merchants(con, merchant_kinds), _visits_and_calendar(con, hours):
        return measure_figures(con)


def measure_behaviour(
    con: DuckDBPyConnection, merchant_kinds: Mapping[str, MerchantKind], hours: MealHours
) -> Behaviour:
    """Scans the transactions three times: for visits, for items and for circles."""
    with known_merchants(con, merchant_kinds):
        with _visits_and_calendar(con, hours):
            figures = measure_figures(con)
            monthly = con.execute(f"""
                SELECT student, date_trunc('month', day) AS month, {SPENDING_SUMMARY}
                FROM visits GROUP BY ALL ORDER BY student, month
            """).df()
            [(term_days,)] = con.execute("SELECT count(*) FROM calendar WHERE term").fetchall()
        items, circles = count_items(con, figures.index), find_circles(con, figures["meals"])
        return Behaviour(figures, monthly, items, circles, term_days)


@contextmanager
def _visits_and_calendar(con: DuckDBPyConnection, hours: MealHours) -> Iterator[None]:
    visits = f"FROM ({visits_query(hours)}) WHERE purpose <> '{MerchantKind.HEALTH}'"
    with temporary_table(con, "visits", visits), temporary_table(con, "calendar", CALENDAR):
        yield
