"""Next term's average, learnt from how the term before last led to the last.

Two halves of the students each teach a model. A student is tested and forecast by the other half's.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from hardship.estimators.duelist import DuelistSVR

AVERAGE = "average"
FEWEST_STUDENTS = 60
# A feature must be known for this share of students, both to learn from and to forecast from.
KNOWN_SHARE = 0.1
MOST_FEATURES = 30
COVERAGE = 0.8
PASS_MARK = 60
DROP = 2
# Marks by which a feature must lower the forecast to be a reason.
SMALLEST_REASON = 0.3
MOST_REASONS = 3


@dataclass(frozen=True)
class Forecast:
    # By student: last, forecast, low, high, slipping, reasons.
    students: pd.DataFrame
    # The same with the private features unknown, for those who have any.
    without_private: pd.DataFrame
    # By student, for last term: the model's `miss`, and `naive_miss` for "same as the term before".
    misses: pd.DataFrame
    offered: list[str]
    used: list[str]


def forecast_averages(
    before: pd.DataFrame,
    outcome: pd.Series,
    now: pd.DataFrame,
    private: Collection[str] = (),
    seed: int = 0,
    progress: Callable[[float], None] = lambda done: None,
) -> Forecast | None:
    """`before` led to the averages in `outcome`, and `now` is the same a term later. Both have `AVERAGE`.

    None if too few students have both terms.
    """
    change = (outcome - before[AVERAGE]).dropna().sort_index()
    if len(change) < FEWEST_STUDENTS:
        return None
    before, now = before.loc[change.index], now.dropna(subset=[AVERAGE]).sort_index()
    known = np.minimum(before.notna().mean(), now.reindex(columns=before.columns).notna().mean())
    offered = [str(name) for name in before.columns[known >= KNOWN_SHARE]][:MOST_FEATURES]
    before, now = before[offered], now[offered]

    with threadpool_limits(1):
        halves = _Halves(before, change, seed, progress)
        misses = pd.DataFrame({"miss": change - halves.predict(before), "naive_miss": change})
        # A whole term's shift says nothing of the next term's direction, so the range is symmetric.
        margin = float(misses["miss"].abs().quantile(COVERAGE))
        median = float(now[AVERAGE].median())
        hidden = [name for name in offered if name in private]
        exposed = now[now[hidden].notna().any(axis=1)].assign(**dict.fromkeys(hidden, np.nan))
        students, without = (_outlook(halves, table, margin, median) for table in (now, exposed))
    used = np.any([model.support_ for model in halves.models], axis=0)
    return Forecast(students, without, misses, offered, before.columns[used].tolist())


class _Halves:
    def __init__(
        self, before: pd.DataFrame, change: pd.Series, seed: int, progress: Callable[[float], None]
    ) -> None:
        self.typical = before.median()
        self.half = pd.Series(np.random.default_rng(seed).permutation(len(change)) % 2, change.index)
        self.models = []
        for half in (0, 1):
            own = self.half != half
            # One hard or easy term must not be forecast for the next.
            target = change[own] - change[own].mean()
            self.models.append(DuelistSVR(random_state=seed).fit(before[own].fillna(self.typical), target))
            progress((half + 1) / 3)

    def predict(self, table: pd.DataFrame) -> pd.Series:
        halves = self.half.reindex(table.index, fill_value=0)
        change = pd.Series(0.0, table.index)
        for half, model in enumerate(self.models):
            if (own := halves == half).any():
                change[own] = model.predict(table[own].fillna(self.typical))
        return change


def _outlook(halves: _Halves, now: pd.DataFrame, margin: float, median: float) -> pd.DataFrame:
    last = now[AVERAGE]
    forecast = (last + halves.predict(now)).clip(0, 100)
    low, high = (forecast - margin).clip(lower=0), (forecast + margin).clip(upper=100)
    # The best students usually fall back a little, and need no help for it.
    slipping = (low < PASS_MARK) | ((forecast <= last - DROP) & (forecast < median))
    reasons = _reasons(halves, now[slipping])
    table = pd.DataFrame({"last": last, "forecast": forecast, "low": low, "high": high}).round(1)
    by_student = pd.Series([reasons.get(each, []) for each in now.index], now.index, dtype=object)
    return table.assign(slipping=slipping, reasons=by_student)


def _reasons(halves: _Halves, now: pd.DataFrame) -> dict[Any, list[dict[str, Any]]]:
    """What lowers each forecast most, against the same student with a typical value in its place."""
    change = halves.predict(now)
    effects = pd.DataFrame(
        {name: change - halves.predict(now.assign(**{name: np.nan})) for name in now.columns}
    )
    effects[AVERAGE] += now[AVERAGE] - halves.typical[AVERAGE]
    values = now.to_dict("index")
    return {
        student: [
            {"feature": name, "value": values[student][name], "typical": float(halves.typical[str(name)])}
            for name in sorted(own, key=lambda name: own[name])[:MOST_REASONS]
            if own[name] <= -SMALLEST_REASON
        ]
        for student, own in effects.to_dict("index").items()
    }
