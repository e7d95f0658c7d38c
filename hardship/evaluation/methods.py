"""Each method's order against the committee's list."""

from typing import Any

import numpy as np
import pandas as pd

from hardship.evaluation.shares import SMALLEST_GROUP, share_of
from hardship.screening.agreement import measure_lead

RULES = ["sixty_meals", "lowest_spend", "points"]


def can_measure(listed: pd.Series) -> bool:
    return bool(min(listed.sum(), (~listed).sum()) >= SMALLEST_GROUP)


def at_quota(score: pd.Series, listed: pd.Series) -> dict[str, dict[str, float]]:
    """Give as many places as the committee did: the listed who get none, and the unlisted who get one.

    Students tied at the last place share what is left, as they would on average by lot.
    """
    scores, targets = score.to_numpy(float), listed.to_numpy(bool)
    quota = int(targets.sum())
    last = np.partition(scores, -quota)[-quota]
    above, tied = scores > last, scores == last
    missed = float(quota - targets[above].sum() - (quota - above.sum()) * targets[tied].mean())
    return {"missed": share_of(missed, quota), "included": share_of(missed, len(targets) - quota)}


def by_chance(listed: pd.Series) -> dict[str, Any]:
    return {"auc": 0.5, **at_quota(pd.Series(0.0, listed.index), listed)}


def lead_over_rule(scores: pd.DataFrame, listed: pd.Series) -> dict[str, Any] | None:
    """The combined estimate's lead over the best rule."""
    leads: list[dict[str, Any]] = []
    for rule in scores.columns.intersection(RULES) if "combined" in scores else []:
        both = scores[["combined", rule]].dropna()
        if can_measure(judged := listed[both.index]):
            leads.append({"rule": rule, **measure_lead(both["combined"], both[rule], judged)})
    return min(leads, key=lambda each: each["lead"], default=None)
