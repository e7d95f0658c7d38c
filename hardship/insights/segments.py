"""Segments of students by their study scales, and whether satisfaction differs between them."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import f_oneway
from sklearn.preprocessing import scale

from hardship.estimators.fuzzy import FuzzyCMeans
from hardship.evaluation.shares import SMALLEST_GROUP

MOST_SEGMENTS = 3
# A centre this many standard deviations from the mean is worth naming.
MARKED = 0.4


def find_segments(scales: pd.DataFrame, satisfaction: pd.DataFrame) -> dict[str, Any]:
    """Three segments, or two, or none if even then one is too small. The tables have the same rows."""
    scores = scale(scales.to_numpy(float))
    for number in range(min(MOST_SEGMENTS, len(scores) // SMALLEST_GROUP), 1, -1):
        model = FuzzyCMeans(number).fit(scores)
        if np.bincount(model.labels_, minlength=number).min() >= SMALLEST_GROUP:
            break
    else:
        return {"students": len(scores), "segments": [], "satisfaction": []}
    sizes = pd.Series(model.labels_).value_counts()
    centres = pd.DataFrame(model.cluster_centers_, columns=scales.columns)
    segments = [
        {"students": int(size), "centre": centre.round(2).to_dict(), "traits": traits(centre)}
        for size, (_, centre) in zip(sizes, centres.loc[sizes.index].iterrows(), strict=True)
    ]
    members = [model.labels_ == label for label in sizes.index]
    tests = [
        {"aid": aid, **_compare([marks[own].dropna() for own in members])}
        for aid, marks in satisfaction.items()
    ]
    made = [test for test in tests if "p" in test]
    for test, corrected in zip(made, holm([test["p"] for test in made]), strict=True):
        test["corrected_p"] = corrected
    return {"students": len(scores), "segments": segments, "satisfaction": tests}


def traits(centre: pd.Series) -> list[tuple[str, bool]]:
    """The two scales on which a centre stands out most, each with whether it is high."""
    marked = centre[centre.abs() >= MARKED]
    return [(str(name), bool(marked[name] > 0)) for name in marked.abs().nlargest(2).index]


def holm(p_values: list[float]) -> list[float]:
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1)).clip(max=1)
    return [float(each) for each in stepped[np.argsort(order)]]


def _compare(groups: list[pd.Series]) -> dict[str, Any]:
    """One-way ANOVA with η², among the groups that are large enough to speak of."""
    cells = [
        {"students": len(each), "mean": round(each.mean(), 2)} if len(each) >= SMALLEST_GROUP else None
        for each in groups
    ]
    large = [each for each, cell in zip(groups, cells, strict=True) if cell]
    if len(large) < 2 or all(each.nunique() == 1 for each in large):
        return {"cells": cells}
    f, p = map(float, f_oneway(*large))
    between, within = len(large) - 1, sum(map(len, large)) - len(large)
    return {"cells": cells, "f": f, "p": p, "eta_squared": f * between / (f * between + within)}
