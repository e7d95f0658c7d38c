"""Each student's spend, meals and meal price. Dates are inclusive."""

from collections.abc import Collection
from datetime import date

from apps.cards.summaries import summarised
from apps.cards.survey import merchant_kinds
from hardship.cards.spending import Spending, daily_totals, summarise_spending
from hardship.cards.visits import visits_query
from hardship.vocabulary import CANTEENS, MealHours


def spending_of(numbers: Collection[str], dates: tuple[date, date], hours: MealHours) -> dict[str, Spending]:
    """Without those who declined card analysis. Asking again about the same students is quick."""
    # No other kind changes these figures, so a new shop need not outdate the summaries.
    canteens = {name: kind for name, kind in merchant_kinds().items() if kind in CANTEENS}
    query = daily_totals(visits_query(hours))
    with summarised("spending", query, numbers=numbers, dates=dates, kinds=canteens) as (con, totals):
        return summarise_spending(con, totals)
