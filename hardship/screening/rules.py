"""Orders that need no list: the rules that universities use, and k-means grown from one of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hardship.estimators.kmeans import UNLABELLED, SeededKMeans
from hardship.screening.features import MIN_PEERS, CardFeatures
from hardship.screening.moves import FIGURES, Floats, effects, find_slopes
from hardship.vocabulary import Figure

REGULAR_MEALS = 60
CHEAPEST_SHARE = 0.1
DEAREST_SHARE = 0.3
# Ma's card features. The paper's other two are grades, which never enter the need estimate.
MA_FEATURES = ["meal_price", "meals_per_100_yuan", "breakfast_entropy", "first_meal_hour"]


@dataclass(frozen=True)
class Scored:
    score: pd.Series  # Higher is needier.
    effects: Floats  # By student and figure, how much the score would fall at the peers' median.


def sixty_meal_rule(cards: CardFeatures) -> Scored:
    """Those with 60 meals a month first, then the cheapest."""
    return _apply(
        lambda figures: (
            (figures[Figure.MEALS_PER_MONTH] >= REGULAR_MEALS) + _cheapness(figures[Figure.MEAL_PRICE])
        ),
        cards,
    )


def lowest_spend(cards: CardFeatures) -> Scored:
    return _apply(lambda figures: _cheapness(figures[Figure.DAILY_SPEND]), cards)


def kmeans_margin(cards: CardFeatures, seeds: pd.Series) -> Scored | None:
    """Above zero in the hardship cluster. None if there are too few different students to seed both."""
    if set(seeds) != {0, 1, UNLABELLED}:
        return None
    habits = cards.habits[MA_FEATURES].to_numpy()
    margin = SeededKMeans().fit(habits, seeds).decision_function
    score, slopes = margin(habits), find_slopes(cards.habits)[MA_FEATURES]
    return Scored(pd.Series(score, cards.habits.index), effects(margin, habits, score, slopes))


def pick_seeds(
    cards: CardFeatures, cheapest: float = CHEAPEST_SHARE, dearest: float = DEAREST_SHARE
) -> pd.Series:
    meals = cards.figures[Figure.MEALS_PER_MONTH]
    # Where few eat 60 meals a month, the quarter who eat the most are the regulars.
    regular = meals >= meals.groupby(cards.groups).transform("quantile", 0.75).clip(upper=REGULAR_MEALS)
    prices = cards.figures[Figure.MEAL_PRICE].where(regular)
    cheap = prices <= prices.groupby(cards.groups).transform("quantile", cheapest)
    dear = prices >= prices.groupby(cards.groups).transform("quantile", 1 - dearest)
    return pd.Series(np.select([cheap & ~dear, dear & ~cheap], [1, 0], UNLABELLED), index=prices.index)


def _cheapness(yuan: pd.Series) -> pd.Series:
    """From 1 down towards 0, which is also for the unknown."""
    return (1 / (1 + yuan.clip(lower=0))).fillna(0.0)


def _apply(rule: Callable[[pd.DataFrame], pd.Series], cards: CardFeatures) -> Scored:
    figures = cards.figures[FIGURES]
    groups = figures.groupby(cards.groups)
    usual = groups.transform("median").where(groups.transform("count") >= MIN_PEERS)
    usual, score = usual.fillna(figures.median()), rule(figures)
    falls = [score - rule(figures.assign(**{figure: usual[figure]})) for figure in FIGURES]
    return Scored(score, np.column_stack(falls))
