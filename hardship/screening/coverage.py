"""Which year groups and colleges the list covers. Elsewhere, absence from it says nothing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binom

# A group is unassessed if it is listed at under this fraction of the usual rate, by more than chance.
USUAL_RATE_FRACTION = 0.25
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Coverage:
    students: pd.Series  # Whether each student's year group and college are both assessed.
    year_groups: dict[str, bool]
    overruled: set[str]
    unassessed_colleges: list[str]


def find_coverage(students: pd.DataFrame, overrules: Mapping[str, bool]) -> Coverage:
    # Acting on flags in an unassessed group must not make it look assessed.
    judged = students[students["label"].notna() & ~students["prompted"]]
    listed = (judged["label"] > 0).astype(bool)

    detected = set(judged["group"][listed]) - _barely_listed(listed, judged["group"])
    year_groups = {key: overrules.get(key, key in detected) for key in sorted(set(students["group"]))}
    overruled = {key for key, assessed in year_groups.items() if assessed != (key in detected)}

    comparable = judged["group"].isin(detected - overruled)
    colleges = _barely_listed(listed[comparable], judged["college"][comparable])
    assessed = students["group"].map(year_groups).astype(bool) & ~students["college"].isin(colleges)
    return Coverage(assessed, year_groups, overruled, sorted(colleges))


def _barely_listed(listed: pd.Series, groups: pd.Series) -> set[str]:
    tally = listed.groupby(groups).agg(["sum", "size", "mean"])
    if not tally["sum"].any():
        return set()
    # The rate in the median listed student's group: neither empty groups nor tiny full ones can move it.
    usual = np.median(np.repeat(tally["mean"], tally["sum"]))
    # Among many small groups `usual` is itself lucky, so everyone else's rate must agree.
    elsewhere = (tally["sum"].sum() - tally["sum"]) / (tally["size"].sum() - tally["size"])
    rare = tally["mean"] < USUAL_RATE_FRACTION * elsewhere.clip(upper=usual)
    chance = binom.cdf(tally["sum"], tally["size"], elsewhere)
    return set(tally.index[rare & (chance < SIGNIFICANCE / len(tally))])
