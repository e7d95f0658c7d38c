"""The one place where card rows become meals and other visits."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict

from duckdb import DuckDBPyConnection

from hardship.vocabulary import MealHours, MerchantKind, RowKind

# Conditions on a row of `visits`. A sitting that was wholly refunded is no meal.
IS_MEAL = "(purpose IN ('breakfast', 'lunch', 'dinner') AND fen > 0)"
IS_MAIN_MEAL = "(purpose IN ('lunch', 'dinner') AND fen > 0)"
IS_SPENDING = "(purpose <> 'topup')"

MEALS = f"count(*) FILTER ({IS_MEAL})"
MEAL_PRICE = f"avg(fen) FILTER ({IS_MAIN_MEAL}) / 100"
# Columns that any grouping of `visits` can select.
SPENDING_SUMMARY = f"""
    coalesce(sum(fen) FILTER ({IS_SPENDING}), 0) / 100 AS spend, {MEALS} AS meals, {MEAL_PRICE} AS meal_price
"""


@contextmanager
def temporary_table(con: DuckDBPyConnection, name: str, query: str, *values: object) -> Iterator[None]:
    """Hold a query's rows for the length of a block. DuckDB spills them to disk if it must."""
    con.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS {query}", values)
    try:
        yield
    finally:
        con.execute(f"DROP TABLE {name}")


@contextmanager
def known_merchants(con: DuckDBPyConnection, kinds: Mapping[str, MerchantKind]) -> Iterator[None]:
    """Provide the table `merchant_kinds(merchant, sells)`."""
    query = "SELECT unnest(?::VARCHAR[]) AS merchant, unnest(?::VARCHAR[]) AS sells"
    with temporary_table(con, "merchant_kinds", query, list(kinds), [str(kind) for kind in kinds.values()]):
        yield


def positions(parameter: str, name: str, position: str) -> str:
    """A query that numbers, from zero, the list of names in that parameter."""
    names = f"{parameter}::VARCHAR[]"
    return f"SELECT unnest({names}) AS {name}, unnest(range(len({names})))::INTEGER AS {position}"


def visits_query(hours: MealHours) -> str:
    """A row for each student, day and purpose, so that the swipes of one sitting are one meal.

    `purpose` is a meal's name, `snack` (a canteen outside meal hours), `topup`, or another merchant kind.
    `fen` is net of refunds, and `minute` is the first purchase's, from midnight. Subsidies stop here.
    """
    sittings = asdict(hours)
    # Grouping by an enumeration, and filtering on it, take half the time that they do with text.
    purpose = f"ENUM{(*sittings, 'snack', 'topup', *map(str, MerchantKind))}"
    by_hour = " ".join(
        f"WHEN clock >= {60 * first:d} AND clock < {60 * over:d} THEN '{meal}'::{purpose}"
        for meal, (first, over) in sittings.items()
    )
    return f"""
        SELECT student, moment::DATE AS day,
               CASE WHEN kind = '{RowKind.TOPUP}' THEN 'topup'::{purpose}
                    WHEN sells IN ('{MerchantKind.MEALS}', '{MerchantKind.PRIVATE_MEALS}')
                        THEN CASE {by_hour} ELSE 'snack'::{purpose} END
                    ELSE coalesce(sells, '{MerchantKind.OTHER}'::{purpose}) END AS purpose,
               sum(if(kind = '{RowKind.REFUND}', -fen, fen))::BIGINT AS fen,
               sum((kind <> '{RowKind.REFUND}')::INTEGER)::INTEGER AS swipes,
               min(if(kind = '{RowKind.PURCHASE}', clock, NULL)) AS minute
        FROM (SELECT *, (epoch_ms(moment) // 60000 % 1440)::SMALLINT AS clock FROM transactions)
        LEFT JOIN (SELECT merchant, sells::{purpose} AS sells FROM merchant_kinds) USING (merchant)
        WHERE kind <> '{RowKind.SUBSIDY}'
        GROUP BY ALL
    """
