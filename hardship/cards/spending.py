"""Spend, meals and meal price, by way of daily totals that add up over any dates. This loads no pandas."""

from typing import NamedTuple

from duckdb import DuckDBPyConnection

from hardship.cards.visits import IS_MAIN_MEAL, IS_MEAL, IS_SPENDING

# Columns that any grouping of visits can select.
TOTALS = f"""
    sum(if({IS_SPENDING}, fen, 0))::BIGINT AS spent, sum({IS_MEAL}::INTEGER)::INTEGER AS eaten,
    sum({IS_MAIN_MEAL}::INTEGER)::INTEGER AS main_meals, sum(if({IS_MAIN_MEAL}, fen, 0))::BIGINT AS main_fen
"""
# Columns that any grouping of those totals can select.
SUMMARY = """
    sum(spent) / 100 AS spend, sum(eaten)::BIGINT AS meals,
    sum(main_fen) / nullif(sum(main_meals), 0) / 100 AS meal_price
"""


class Spending(NamedTuple):
    spend: float  # Less refunds, in yuan.
    meals: int
    meal_price: float | None  # The mean lunch or dinner, to the fen.


def daily_totals(visits: str) -> str:
    return f"SELECT student, day, {TOTALS} FROM ({visits}) GROUP BY ALL"


def summarise_spending(con: DuckDBPyConnection, totals: str) -> dict[str, Spending]:
    """`totals` is a query with the rows of `daily_totals`."""
    rows = con.execute(f"SELECT student, {SUMMARY} FROM ({totals}) GROUP BY student").fetchall()
    # Python's rounding agrees with how a price prints; SQL's can differ from it at half a fen.
    return {
        student: Spending(spend, meals, price and round(price, 2)) for student, spend, meals, price in rows
    }
