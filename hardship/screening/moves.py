"""What a score would be if one of a student's figures were their peers' median."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hardship.cards.figures import PRICE_SHARES
from hardship.vocabulary import Figure

Floats = NDArray[np.float64]

FIGURES = [figure.value for figure in Figure]
# The habits that restate a figure. Moved without them, it would describe a student who cannot exist.
RESTATED_BY: dict[str, list[str]] = {
    Figure.MEAL_PRICE: [
        *["lunch_price", "dinner_price", "weekend_price", "meal_price_spread", "meals_per_100_yuan"],
        *["full_day_spend", *PRICE_SHARES],
    ],
    Figure.MEALS_PER_MONTH: [
        *["breakfast_visits", "lunch_visits", "dinner_visits"],
        *["two_meal_share", "three_meal_share"],
    ],
    Figure.DAILY_SPEND: ["full_day_spend", "daily_spend_spread"],
    Figure.SHOP_SPEND: ["shop_visits", "shop_price"],
}


def find_slopes(habits: pd.DataFrame) -> pd.DataFrame:
    """A row for each figure: how far each habit moves, by least squares, when that figure moves by one."""
    slopes = pd.DataFrame(0.0, FIGURES, habits.columns)
    for figure in FIGURES:
        family, own = [figure, *RESTATED_BY.get(figure, [])], habits[figure].to_numpy()
        if own.any():
            slopes.loc[figure, family] = own @ habits[family].to_numpy() / (own @ own)
    return slopes


def effects(score: Callable[[Floats], Floats], rows: Floats, before: Floats, slopes: pd.DataFrame) -> Floats:
    """By row and figure, how much the score falls when that figure moves to the median: a habit of 0.

    `before` is the rows' score. `slopes` has their columns, and any other figure has no effect.
    """
    falls = np.zeros((len(rows), len(FIGURES)))
    for place, figure in enumerate(FIGURES):
        if figure in slopes.columns and slopes.loc[figure].any():
            distance = rows[:, slopes.columns.get_loc(figure)]
            falls[:, place] = before - score(rows - np.outer(distance, slopes.loc[figure]))
    return falls
