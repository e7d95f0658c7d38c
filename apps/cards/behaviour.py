"""What the cards say about students. Dates are inclusive. This loads the numeric libraries."""

from collections.abc import Collection
from datetime import date

import pandas as pd

from apps.cards.store import open_transactions
from apps.cards.survey import merchant_kinds
from hardship.cards.behaviour import Behaviour, measure_behaviour, measure_figures_alone
from hardship.subsidy import count_canteen_sales, count_customers, measure_diners
from hardship.vocabulary import MealHours


def figures_of(numbers: Collection[str], dates: tuple[date, date], hours: MealHours) -> pd.DataFrame:
    kinds = merchant_kinds()
    with open_transactions(numbers, dates) as con:
        return measure_figures_alone(con, kinds, hours)


def behaviour_of(numbers: Collection[str], dates: tuple[date, date], hours: MealHours) -> Behaviour:
    kinds = merchant_kinds()
    with open_transactions(numbers, dates) as con:
        return measure_behaviour(con, kinds, hours)


def customers_by_day(numbers: Collection[str], dates: tuple[date, date]) -> "pd.Series[int]":
    with open_transactions(numbers, dates) as con:
        return count_customers(con)


def canteen_sales(numbers: Collection[str], dates: tuple[date, date]) -> "pd.Series[int]":
    kinds = merchant_kinds()
    with open_transactions(numbers, dates) as con:
        return count_canteen_sales(con, kinds)


def diners_on(numbers: Collection[str], days: Collection[date], hours: MealHours) -> pd.DataFrame:
    kinds = merchant_kinds()
    with open_transactions(numbers, (min(days), max(days))) as con:
        return measure_diners(con, kinds, hours, days)
