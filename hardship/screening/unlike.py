"""How unlike the others on their level each listed applicant's sheet is."""

import pandas as pd

from hardship.estimators.forest_outliers import ForestOutlierScale
from hardship.screening.crossfit import MIN_PER_CLASS
from hardship.screening.sheets import encode

MOST_PER_TREE = 3000
TREES = 100


def unlikeness(sheets: pd.DataFrame, listed_levels: pd.Series, seed: int) -> pd.Series:
    """This reads each student's own level, so it may raise a flag and must never enter an estimate."""
    levels = listed_levels[sheets.index]
    comparable = (levels > 0) & (levels.map(levels.value_counts()) >= MIN_PER_CLASS)
    if not comparable.any() or not (matrix := encode(sheets).matrix).size:
        return pd.Series(dtype=float)
    forest = ForestOutlierScale(TREES, 3, min(len(sheets), MOST_PER_TREE), seed).fit(matrix, levels)
    return pd.Series(forest.outlier_scale_, sheets.index)[comparable]
