"""How well an order agrees with the committee's list."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import rankdata

from hardship.evaluation.shares import Z
from hardship.screening.crossfit import MIN_PER_CLASS


def measure_agreements(scores: pd.DataFrame, listed: pd.Series) -> dict[str, dict[str, float]]:
    """Each score's agreement over the students who have it. One that cannot be measured is left out."""
    known = {name: listed[scores[name][listed.index].notna()].astype(bool) for name in scores.columns}
    return {
        name: measure_agreement(scores[name], each)
        for name, each in known.items()
        if min(each.sum(), (~each).sum()) >= 2
    }


def best_order(scores: pd.DataFrame, rules: Iterable[str], listed: pd.Series) -> str:
    """The key of the rule that most outdoes `combined` on the students who have both, or else "model"."""
    leads = {"model": 0.0}
    for rule in rules:
        both = scores.loc[listed.index, ["combined", rule]].dropna()
        judged = listed[both.index].astype(bool)
        if min(judged.sum(), (~judged).sum()) >= MIN_PER_CLASS:
            leads[rule] = measure_lead(both[rule], both["combined"], judged)["lead"]
    return max(leads, key=leads.__getitem__)


def measure_agreement(score: pd.Series, listed: pd.Series) -> dict[str, float]:
    """AUC with DeLong's 95% interval. Needs two listed and two unlisted students."""
    judged = listed.to_numpy(bool)
    auc, margin = _delong(_beaten(score[listed.index], judged), judged)
    return {
        "auc": auc,
        "low": max(auc - margin, 0.0),
        "high": min(auc + margin, 1.0),
        "students": len(listed),
    }


def measure_lead(score: pd.Series, rival: pd.Series, listed: pd.Series) -> dict[str, float]:
    """One AUC less another, with DeLong's paired 95% interval."""
    judged = listed.to_numpy(bool)
    gains = _beaten(score[listed.index], judged) - _beaten(rival[listed.index], judged)
    lead, margin = _delong(gains, judged)
    return {"lead": lead, "low": lead - margin, "high": lead + margin}


def _beaten(score: pd.Series, listed: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How many of the other class each student outscores, a tie counting half."""
    values = score.to_numpy(float)
    beaten: NDArray[np.float64] = rankdata(values)
    for own in (listed, ~listed):
        beaten[own] -= rankdata(values[own])
    return beaten


def _delong(beaten: NDArray[np.float64], listed: NDArray[np.bool_]) -> tuple[float, float]:
    """The share of pairs that the listed win, and its 95% margin."""
    wins, losses = beaten[listed] / (~listed).sum(), beaten[~listed] / listed.sum()
    variance = wins.var(ddof=1) / len(wins) + losses.var(ddof=1) / len(losses)
    return float(wins.mean()), float(Z * np.sqrt(variance))
