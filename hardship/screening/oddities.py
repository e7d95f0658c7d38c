"""Sheets that should not teach: unusual ones, by local outlier factor, and masses of identical ones."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.neighbors import LocalOutlierFactor

from hardship.screening.crossfit import lots
from hardship.screening.sheets import encode

UNUSUAL_SHARE = 0.05
NEIGHBOURS = 20
MIN_SHEETS = 50
# Each sheet is compared with at most this many, so that the work grows in step with the applicants.
MOST_COMPARED = 5000
ODDEST = 3
MIN_COPIES = 5
# On a shorter sheet, agreeing in everything is no surprise.
MIN_ANSWERS_TO_COPY = 8
TIMES_CHANCE = 10
TIMES_NEAR_MISSES = 3


def find_oddities(sheets: pd.DataFrame, seed: int) -> pd.DataFrame:
    """For each tidy sheet: `copies` if it is one of a mass, and `oddness` and `oddest` if it is unusual."""
    sheets = sheets.iloc[lots(sheets.index, seed).argsort()]
    found = pd.DataFrame({"copies": np.nan, "oddness": np.nan, "oddest": None}, index=sheets.index)
    if sheets.empty:
        return found
    codes = np.column_stack([cells.factorize()[0] for _, cells in sheets.items()])
    distinct, first, pattern, counts = np.unique(
        codes, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    found["copies"] = np.where(_masses(distinct, counts), counts, np.nan)[pattern]

    # Repeats would make a neighbourhood infinitely dense, so only the first of each is compared with.
    encoded, compared = encode(sheets), np.sort(first)[:MOST_COMPARED]
    if len(compared) < MIN_SHEETS or not encoded.matrix.size:
        return found
    points = encoded.matrix.astype(float)
    lof = LocalOutlierFactor(NEIGHBOURS, novelty=True, algorithm="brute").fit(points[compared])
    factor = np.empty(len(sheets))
    factor[compared] = -lof.negative_outlier_factor_
    if len(rest := np.setdiff1d(first, compared)):
        factor[rest] = -lof.score_samples(points[rest])
    factor = factor[first][pattern]

    unusual = np.flatnonzero(factor > np.quantile(factor, 1 - UNUSUAL_SHARE))
    if len(unusual):
        usual = points[compared][lof.kneighbors(points[unusual], return_distance=False)].mean(axis=1)
        gaps = encoded.by_question((points[unusual] - usual) ** 2) * (codes[unusual] >= 0)
        oddest = [
            [encoded.questions[each] for each in np.argsort(-gap)[:ODDEST] if gap[each]] for gap in gaps
        ]
        found["oddness"] = pd.Series(factor[unusual], sheets.index[unusual])
        found["oddest"] = pd.Series(oddest, sheets.index[unusual])
    return found


def _masses(distinct: NDArray[np.intp], counts: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Like families give a common sheet many near misses. Copying gives it few."""
    masses = (counts >= MIN_COPIES) & ((distinct >= 0).sum(axis=1) >= MIN_ANSWERS_TO_COPY)
    for each in np.flatnonzero(masses):
        same = distinct == distinct[each]
        by_chance = counts.sum() * np.prod(counts @ same / counts.sum())
        near_misses = counts[np.isin((~same).sum(axis=1), (1, 2))].sum()
        masses[each] = counts[each] > max(TIMES_NEAR_MISSES * near_misses, TIMES_CHANCE * by_chance)
    return np.asarray(masses)
