"""What the cards say about students. Dates are inclusive. This loads the numeric libraries."""

from collections.abc import Collection
from datetime import date

import pandas as pd

from apps.cards.store import open_transactions
from apps.cards.survey import merchant_kinds
from hardship.cards.behaviour import Behaviour, measure_behaviour, summarise_spending
from hardship.vocabulary import MealHours


def spending_of(numbers: Collection[str], dates: tuple[date, date], hours: MealHours) -> pd.DataFrame:
    kinds = merchant_kinds()
    with open_transactions(numbers, dates) as con:
        return summarise_spending(con, kinds, hours)


def behaviour_of(numbers: Collection[str], dates: tuple[date, date], hours: MealHours) -> Behaviour:
    kinds = merchant_kinds()
    with open_transactions(numbers, dates) as con:
        return measure_behaviour(con, kinds, hours)
