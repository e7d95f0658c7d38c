"""Measures, and how methods differ on them when the students are resampled."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import rankdata

RESAMPLES = 1000

Measure = Callable[[NDArray[Any], NDArray[Any]], float]


def auc(truth: NDArray[Any], score: NDArray[Any]) -> float:
    count = truth.sum()
    return float((rankdata(score)[truth].mean() - (count + 1) / 2) / (len(truth) - count))


def top_tenth(truth: NDArray[Any], score: NDArray[Any]) -> float:
    return float(truth[np.argsort(-score, kind="stable")[: round(len(score) / 10)]].mean())


def macro_f1(truth: NDArray[Any], given: NDArray[Any]) -> float:
    """Over the levels that either uses."""
    sizes = np.bincount(np.r_[truth, given])
    hits = np.bincount(truth[truth == given], minlength=len(sizes))
    return float((2 * hits[sizes > 0] / sizes[sizes > 0]).mean())


def calibration_error(truth: NDArray[Any], need: NDArray[Any]) -> float:
    """In ten bins of equal width."""
    return float(abs(np.bincount(np.minimum(need * 10, 9).astype(int), need - truth)).sum() / len(need))


def compare(title: str, measure: Measure, truth: pd.Series, methods: pd.DataFrame) -> None:
    """Print each method's figure and the first one's lead, with 95% intervals from the same resamples."""
    actual, given = truth.to_numpy(), methods.loc[truth.index].to_numpy().T
    resamples = np.random.default_rng(0).integers(len(truth), size=(RESAMPLES, len(truth)))
    # The first row is the sample itself.
    figures = np.array(
        [
            [measure(actual[rows], each[rows]) for each in given]
            for rows in [np.arange(len(truth)), *resamples]
        ]
    ).T
    rows = {
        str(name): [_interval(own, ".3f"), _interval(figures[0] - own, "+.3f") if place else ""]
        for place, (name, own) in enumerate(zip(methods.columns, figures, strict=True))
    }
    print_table(f"{title} ({len(truth):,} students)", ["Method", "Figure", "The first's lead"], rows)


def print_table(title: str, headings: list[str], rows: Mapping[str, list[str]]) -> None:
    print(f"\n{title}\n")
    for cells in [headings, ["---"] * len(headings), *([name, *row] for name, row in rows.items())]:
        print(f"| {' | '.join(cells)} |", flush=True)


def _interval(figures: NDArray[np.float64], style: str) -> str:
    low, high = np.percentile(figures[1:], [2.5, 97.5])
    return f"{figures[0]:{style}} ({low:{style}} to {high:{style}})"
