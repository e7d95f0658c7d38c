"""Orders that need no list: the rules that universities use, and k-means grown from one of them."""

import numpy as np
import pandas as pd

from hardship.estimators.kmeans import UNLABELLED, SeededKMeans
from hardship.screening.features import CardFeatures
from hardship.vocabulary import Figure

REGULAR_MEALS = 60
CHEAPEST_SHARE = 0.1
DEAREST_SHARE = 0.3
# Ma's card features. The paper's other two are grades, which never enter the need estimate.
MA_FEATURES = ["meal_price", "meals_per_100_yuan", "breakfast_entropy", "first_meal_hour"]


def sixty_meal_rule(cards: CardFeatures) -> pd.Series:
    """Those with 60 meals a month first, then the cheapest. As with every score, higher is needier."""
    cheapness = cards.figures[Figure.MEAL_PRICE].rank(ascending=False, pct=True, na_option="top")
    return (cards.figures[Figure.MEALS_PER_MONTH] >= REGULAR_MEALS) + cheapness


def lowest_spend(cards: CardFeatures) -> pd.Series:
    return cards.figures[Figure.DAILY_SPEND].rank(ascending=False, na_option="top")


def kmeans_margin(cards: CardFeatures) -> pd.Series | None:
    """Above zero in the hardship cluster. None if there are too few different students to seed both."""
    seeds = _seeds(cards)
    if set(seeds) != {0, 1, UNLABELLED}:
        return None
    habits = cards.habits[MA_FEATURES]
    return pd.Series(SeededKMeans().fit(habits, seeds).decision_function(habits), index=habits.index)


def _seeds(cards: CardFeatures) -> pd.Series:
    meals = cards.figures[Figure.MEALS_PER_MONTH]
    # Where few eat 60 meals a month, the quarter who eat the most are the regulars.
    regular = meals >= meals.groupby(cards.groups).transform("quantile", 0.75).clip(upper=REGULAR_MEALS)
    prices = cards.figures[Figure.MEAL_PRICE].where(regular)
    cheap = prices <= prices.groupby(cards.groups).transform("quantile", CHEAPEST_SHARE)
    dear = prices >= prices.groupby(cards.groups).transform("quantile", 1 - DEAREST_SHARE)
    return pd.Series(np.select([cheap & ~dear, dear & ~cheap], [1, 0], UNLABELLED), index=prices.index)
