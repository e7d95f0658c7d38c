"""What a block of card holders buys: meals, and everything else."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import rows
from .academic_year import Calendar
from .rows import MERCHANTS, WINDOWS, make_rows, seconds


@dataclass(frozen=True)
class Meal:
    hour: float
    odds: float
    price_share: float  # of the holder's usual lunch
    is_breakfast: bool = False


@dataclass(frozen=True)
class Errand:
    merchant: tuple[str, str]
    per_day: float
    hour: float
    fen: int | None  # None: the holder's own habit


MEALS = (Meal(7.7, 0.66, 0.43, is_breakfast=True), Meal(11.9, 2.0, 1.02), Meal(17.8, 1.35, 0.98))
ERRANDS = (
    Errand(rows.BOILER_ROOM, 0.55, 15.5, 15),
    Errand(rows.BATHHOUSE, 0.5, 20.0, 130),
    Errand(rows.SUPERMARKET, 0.22, 17.0, None),
    Errand(rows.CORNER_SHOP, 0.1, 19.5, None),
    Errand(rows.LAUNDRY, 0.11, 16.0, 300),
    Errand(rows.BUS, 0.12, 14.0, 200),
    Errand(rows.LIBRARY, 0.06, 15.0, 100),
    Errand(rows.CLINIC, 0.006, 11.0, 1800),
    Errand(rows.NOWHERE, 0.02, 14.0, 400),
)
SWIPES_PER_MEAL = {1: 0.54, 2: 0.2, 3: 0.14, 4: 0.12}
SECONDS_BETWEEN_SWIPES = 25
PRICE_SPREAD = 0.46  # between one holder's purchases, in logs


def make_purchases(habits: pd.DataFrame, calendar: Calendar, rng: np.random.Generator) -> pd.DataFrame:
    holder, day = _days_on_campus(habits, calendar, rng)
    meals = [_meals(meal, habits, holder, day, rng) for meal in MEALS]
    errands = [_errands(errand, habits, holder, day, rng) for errand in ERRANDS]
    return pd.concat(meals + errands, ignore_index=True)


def _days_on_campus(
    habits: pd.DataFrame, calendar: Calendar, rng: np.random.Generator
) -> tuple[NDArray[np.intp], ...]:
    presence = np.where(calendar.in_term, habits[["term_presence"]], habits[["vacation_presence"]])
    arrived = np.arange(len(calendar.dates)) >= habits[["arrival_day"]].to_numpy()
    return np.nonzero(arrived & (rng.random(presence.shape) < presence))


def _meals(
    meal: Meal,
    habits: pd.DataFrame,
    holder: NDArray[np.intp],
    day: NDArray[np.intp],
    rng: np.random.Generator,
) -> pd.DataFrame:
    odds = meal.odds * habits["appetite"].to_numpy()
    if meal.is_breakfast:
        odds *= habits["breakfast_appetite"].to_numpy()
    eaten = rng.random(len(holder)) < (odds / (1 + odds))[holder]
    holder, day = holder[eaten], day[eaten]
    count = len(holder)

    start = seconds(day, rng.normal(meal.hour + habits["hours_late"].to_numpy()[holder], 0.4))
    price = meal.price_share * habits["meal_fen"].to_numpy()[holder] * rng.lognormal(0, PRICE_SPREAD, count)
    window = (habits["usual_window"].to_numpy()[holder] + rng.geometric(0.25, count)) % len(WINDOWS)
    halal = rng.random(count) < np.where(habits["eats_halal"], 0.9, 0.02)[holder]
    merchant = np.where(halal, MERCHANTS.index(rows.HALAL_CANTEEN), window)

    swipes = rng.choice(list(SWIPES_PER_MEAL), count, p=list(SWIPES_PER_MEAL.values()))
    sitting = np.repeat(np.arange(count), swipes)
    turn = np.arange(len(sitting)) - (np.cumsum(swipes) - swipes)[sitting]
    portion = 1 + rng.exponential(2, len(sitting))
    portion /= np.bincount(sitting, portion)[sitting]
    return make_rows(
        holder[sitting],
        start[sitting] + turn * SECONDS_BETWEEN_SWIPES,
        _till_price(price[sitting] * portion),
        merchant[sitting],
    )


def _errands(
    errand: Errand,
    habits: pd.DataFrame,
    holder: NDArray[np.intp],
    day: NDArray[np.intp],
    rng: np.random.Generator,
) -> pd.DataFrame:
    times = rng.poisson(errand.per_day * habits["errands"].to_numpy()[holder])
    holder, day = np.repeat(holder, times), np.repeat(day, times)
    usual = errand.fen or habits["shop_fen"].to_numpy()[holder]
    return make_rows(
        holder,
        seconds(day, rng.triangular(7, errand.hour, 23, len(day))),
        _till_price(usual * rng.lognormal(0, PRICE_SPREAD, len(day))),
        MERCHANTS.index(errand.merchant),
    )


def _till_price(fen: NDArray[np.float64]) -> NDArray[np.float64]:
    """In whole jiao, and never free."""
    return np.maximum(np.round(fen, -1), 10)
