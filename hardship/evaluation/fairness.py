"""Whether flags and misses fall evenly on groups of students."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from hardship.evaluation.shares import SMALLEST_GROUP, share_of

SIGNIFICANCE = 0.05

Rates = dict[str, dict[str, Any] | None]


def rates_by(groups: pd.Series, outcome: pd.Series) -> Rates:
    """Each group's share with the outcome, or None where it is withheld.

    `outcome` holds the students whom the rate is about. A student's group may be missing.
    """
    tally = outcome.astype(int).groupby(groups[outcome.index]).agg(["sum", "size"])
    shown = tally[tally["size"] >= SMALLEST_GROUP].sort_values("size", kind="stable")
    # The total less the groups shown is the rest, so the rest must not be small either.
    if 0 < len(outcome) - shown["size"].sum() < SMALLEST_GROUP:
        shown = shown.iloc[1:]
    rates: Rates = dict.fromkeys(map(str, tally.index))
    for group, count, size in shown.itertuples():
        rates[str(group)] = {**share_of(count, size), "count": count, "students": size, "gap": False}
    return rates


def mark_gaps(tables: Iterable[Rates]) -> None:
    """Mark the groups that differ from the others shown beside them, and give those others' share.

    Fisher's exact test, with Holm's correction over every test in all the tables.
    """
    tests = []
    for rates in tables:
        shown = sorted(filter(None, rates.values()), key=lambda rate: -rate["share"])
        count, students = (sum(rate[key] for rate in shown) for key in ("count", "students"))
        # Two groups make one comparison, which is told of the higher.
        tests += [(rate, count, students) for rate in (shown if len(shown) > 2 else shown[:-1])]
    if not tests:
        return
    own, size, total, everyone = np.array(
        [(rate["count"], rate["students"], *all_) for rate, *all_ in tests]
    ).T
    tails = hypergeom.cdf(own, everyone, total, size), hypergeom.sf(own - 1, everyone, total, size)
    chances = 2 * np.minimum(*tails)
    for passed, test in enumerate(chances.argsort()):
        if not chances[test] <= SIGNIFICANCE / (len(tests) - passed):
            break
        rate, count, students = tests[test]
        rate.update(gap=True, others=(count - rate["count"]) / (students - rate["students"]))
