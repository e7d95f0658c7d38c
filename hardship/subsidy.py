"""The quiet meal subsidy: who eats in the canteen often, and cheaply for someone who eats there as often."""

from collections.abc import Collection, Mapping
from datetime import date

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from hardship.cards.figures import TERM_ATTENDANCE
from hardship.cards.tables import load_merchant_kinds
from hardship.cards.visits import IS_CANTEEN, IS_MAIN_MEAL, IS_MEAL, IS_SPENDING, visits_query
from hardship.vocabulary import MealHours, MerchantKind, RowKind

PEERS = 100
FEWEST_PEERS = 20
# Of the meals that the rule asks for, this share must be lunches and dinners.
MAIN_MEAL_SHARE = 2 / 3


def count_customers(con: DuckDBPyConnection) -> "pd.Series[int]":
    """How many students bought something, on each day that any did."""
    query = f"""
        SELECT moment::DATE, count(DISTINCT student) FROM transactions
        WHERE kind = '{RowKind.PURCHASE}' GROUP BY ALL
    """
    return pd.Series(dict(con.execute(query).fetchall()), dtype="int64")


def count_canteen_sales(con: DuckDBPyConnection, kinds: Mapping[str, MerchantKind]) -> "pd.Series[int]":
    query = f"""
        SELECT merchant, count(*) FROM transactions JOIN merchant_kinds USING (merchant)
        WHERE kind = '{RowKind.PURCHASE}' AND {IS_CANTEEN}
        GROUP BY ALL
    """
    load_merchant_kinds(con, kinds)
    return pd.Series(dict(con.execute(query).fetchall()), dtype="int64")


def measure_diners(
    con: DuckDBPyConnection, kinds: Mapping[str, MerchantKind], hours: MealHours, days: Collection[date]
) -> pd.DataFrame:
    """On those days: `meals`, `main_meals`, their mean `price`, and all but health `spend`, in fen."""
    query = f"""
        SELECT student::VARCHAR AS student,
               count(*) FILTER ({IS_MEAL}) AS meals, count(*) FILTER ({IS_MAIN_MEAL}) AS main_meals,
               avg(fen) FILTER ({IS_MAIN_MEAL}) AS price, sum(fen) FILTER ({IS_SPENDING})::BIGINT AS spend
        FROM ({visits_query(hours)})
        WHERE purpose <> '{MerchantKind.HEALTH}' AND list_contains(?::DATE[], day)
        GROUP BY ALL HAVING meals > 0
    """
    load_merchant_kinds(con, kinds)
    return con.execute(query, [list(days)]).df().set_index("student").sort_index()


def term_days(customers: "pd.Series[int]", days: Collection[date]) -> list[date]:
    """Judged against all of `customers`: a vacation month looks busy beside itself alone."""
    busy = customers.quantile(0.95)
    return [day for day in days if customers.get(day, 0) >= TERM_ATTENDANCE * busy]


def vanished_share(before: "pd.Series[int]", now: "pd.Series[int]") -> float:
    """The share of earlier sales made by merchants that now have none, as when one export is missing."""
    return float(before[~before.index.isin(now.index)].sum() / max(before.sum(), 1))


def regulars_among(diners: pd.DataFrame, meals: int) -> pd.DataFrame:
    """Breakfasts alone make no regular: skipping the dear meals is dieting, or eating elsewhere."""
    return diners[(diners["meals"] >= meals) & (diners["main_meals"] >= MAIN_MEAL_SHARE * meals)]


def shortlist(
    regulars: pd.DataFrame, cheapest: float, groups: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Those among the `cheapest` share of their peers, cheapest first, with the peers' median `peers_price`.

    Peers are the regulars nearest in number of meals and, given `groups`, of the same group. A student in no
    group, or in a very small one, is compared with everyone. Whoever spends more in all than their median
    peer is left out: small meals beside much else are a choice.
    """
    compared = _compare(regulars)
    for _name, members in regulars.groupby(regulars.index.map(lambda each: (groups or {}).get(each) or None)):
        if len(members) >= FEWEST_PEERS:
            compared.loc[members.index] = _compare(members)
    table = regulars.join(compared).assign(ratio=lambda rows: rows["price"] / rows["peers_price"])
    met = (table["standing"] <= cheapest) & (table["ratio"] < 1) & (table["spend"] <= table["peers_spend"])
    return table[met].sort_values(
        ["standing", "ratio", "meals"], ascending=[True, True, False], kind="stable"
    )


def _compare(regulars: pd.DataFrame) -> pd.DataFrame:
    meals, price, spend = (regulars[name].to_numpy(float) for name in ("meals", "price", "spend"))
    found = np.empty((len(regulars), 3))
    for count in np.unique(meals):
        distance = np.abs(meals - count)
        own, peers = distance == 0, distance <= np.sort(distance)[:PEERS][-1]
        prices = np.sort(price[peers])
        midrank = (prices.searchsorted(price[own], "left") + prices.searchsorted(price[own], "right")) / 2
        found[own, 0] = midrank / len(prices)
        found[own, 1:] = np.median(prices), np.median(spend[peers])
    return pd.DataFrame(found, index=regulars.index, columns=["standing", "peers_price", "peers_spend"])
