"""Which bands and answers go with which level."""

from collections.abc import Hashable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from hardship.evaluation.shares import SMALLEST_GROUP, share_of
from hardship.insights.apriori import balance_factors, balanced_support, frequent_sets, rows_where
from hardship.screening.sheets import kind, tidy

# A second condition must beat each of the two alone by more than this chance.
SIGNIFICANCE = 0.01


class Condition(NamedTuple):
    """An option chosen, or a band: over `low` and up to `high`."""

    key: str
    option: str | None = None
    low: float | None = None
    high: float | None = None


def find_rules(table: pd.DataFrame, levels: pd.Series) -> dict[str, Any]:
    """Rules of one or two conditions, by balanced support. A rule's `level` is None for any level."""
    table = tidy(table).reindex(levels.index)
    categories = [_conditions(key, cells) for key, cells in table.items()]
    conditions = {each: rows for category in categories for each, rows in category.items()}
    outcomes: dict[int | None, int] = {
        int(level): rows_where(levels == level) for level in sorted(set(levels))
    }
    listed: dict[int | None, int] = {None: rows_where(levels > 0), 0: outcomes.get(0, 0)}
    every_category: list[Mapping[Any, int]] = [*categories, outcomes, listed]
    factors: dict[Hashable, float] = balance_factors(every_category)

    rules, folded = [], 0
    for level, rows in (listed | outcomes).items():
        if level == 0:
            continue
        within = {each: own & rows for each, own in conditions.items()}
        confidences = {}
        for items, count in frequent_sets(within, SMALLEST_GROUP, max_size=2).items():
            covered = (conditions[items[0]] & conditions[items[-1]]).bit_count()
            confidences[items] = confidence = count / covered
            if len(items) == 2:
                simpler = max(confidences[(each,)] for each in items)
                if bdtrc(count - 1, covered, simpler) > SIGNIFICANCE:
                    folded += 1
                    continue
            support = count / len(levels)
            rules.append(
                {
                    "conditions": items,
                    "level": level,
                    "count": count,
                    "covered": covered,
                    "support": support,
                    "confidence": confidence,
                    "lift": confidence * len(levels) / rows.bit_count(),
                    "balanced": balanced_support(support, (*items, level), factors),
                }
            )
    rules.sort(key=lambda rule: -rule["balanced"])  # type: ignore[operator]
    return {"students": len(levels), "rules": rules, "folded": folded}


def shares_by_band(figure: pd.Series, levels: pd.Series) -> list[dict[str, Any]]:
    """The share listed in each fifth of a figure, or in fewer bands where students are few."""
    figure = figure.reindex(levels.index)
    parts = int(np.clip(figure.count() // (3 * SMALLEST_GROUP), 2, 5))
    listed = rows_where(levels > 0)
    return [
        {"band": band, "students": rows.bit_count()} | share_of((rows & listed).bit_count(), rows.bit_count())
        for band, rows in _bands(str(figure.name), figure, parts).items()
        if rows.bit_count() >= SMALLEST_GROUP
    ]


def _conditions(key: Hashable, cells: pd.Series) -> dict[Condition, int]:
    if kind(cells) == "number":
        return _bands(str(key), cells, 3)
    chosen = cells.reset_index(drop=True).explode().dropna()
    places = np.arange(len(cells))
    return {
        Condition(str(key), str(option)): rows_where(np.isin(places, own.index))
        for option, own in chosen.groupby(chosen)
        if len(own) >= SMALLEST_GROUP
    }


def _bands(key: str, figure: pd.Series, parts: int) -> dict[Condition, int]:
    """Equal parts, as far as ties allow. Whoever lacks the figure is in no band."""
    known = figure.dropna().to_numpy(float)
    if len(known) < SMALLEST_GROUP or not (lower := known[known < known.max()]).size:
        return {}
    # Rounded, a limit reads well and is no one student's figure.
    digits = 1 - int(np.floor(np.log10(known.std())))
    limits = np.quantile(known, np.arange(1, parts) / parts, method="lower").clip(max=lower.max())
    edges = [None, *np.unique(limits.round(digits)).tolist(), None]
    return {
        Condition(key, None, low, high): rows_where(
            figure.between(-np.inf if low is None else low, np.inf if high is None else high, "right")
        )
        for low, high in pairwise(edges)
    }
