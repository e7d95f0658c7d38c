"""How well an order agrees with the committee's list."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.stats import norm, sem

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
            model, rival = (measure_agreement(both[name], judged)["auc"] for name in both.columns)
            leads[rule] = rival - model
    return max(leads, key=leads.__getitem__)


def measure_agreement(score: pd.Series, listed: pd.Series) -> dict[str, float]:
    """AUC with DeLong's 95% interval. Needs two listed and two unlisted students."""
    score = score[listed.index]
    # How many of the other class each student outscores, a tie counting half.
    beaten = score.rank() - score.groupby(listed).rank()
    wins, losses = beaten[listed] / (~listed).sum(), beaten[~listed] / listed.sum()
    auc = float(wins.mean())
    margin = float(norm.ppf(0.975) * np.hypot(sem(wins), sem(losses)))
    return {
        "auc": auc,
        "low": max(auc - margin, 0.0),
        "high": min(auc + margin, 1.0),
        "students": len(listed),
    }
