from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import rel_entr
from scipy.stats import rankdata
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Floats = NDArray[np.float64]

BINS = 10


class RankSumSelector(SelectorMixin, BaseEstimator):
    """Keeps the features that rank highest on three measures of dependence together.

        RSR = (rank by mutual information + rank by |Spearman's ρ| + rank by distance correlation) / 3n

    for n features, where the strongest has rank n. Source: Eqs. 5 to 8 of Hu 2020 (see
    docs/methods/answers.md), with Székely's distance correlation where the paper prints Pearson's r.

    The classes are taken as ordered; if they are not numbers, as evenly spaced in sorted order. Each measure
    comes from the table of a feature's values by class, so a feature costs one sort. For mutual information,
    a feature with more than ten values is cut at its deciles.

    Parameters
    ----------
    n_features_to_select : int or float
        A count, or a share of the features. The paper keeps 50 of 60.

    Attributes
    ----------
    mutual_information_, spearman_, distance_correlation_ : ndarray of shape (n_features,)
    scores_ : ndarray of shape (n_features,)
        Each feature's RSR.
    """

    def __init__(self, n_features_to_select: float = 5 / 6) -> None:
        self.n_features_to_select = n_features_to_select

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, y = validate_data(self, X, y, dtype=np.float64, order="F")
        check_classification_targets(y)
        if self.n_features_to_select <= 0:
            raise ValueError("`n_features_to_select` must be above zero.")
        names, classes = np.unique(y, return_inverse=True)
        levels = (names if names.dtype.kind in "iuf" else np.arange(len(names))).astype(float)
        measures = np.array([_measure(column, classes, levels) for column in samples.T]).T
        self.mutual_information_, self.spearman_, self.distance_correlation_ = measures
        self.scores_ = rankdata(abs(measures).round(12), axis=1).mean(axis=0) / samples.shape[1]
        return self

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        wanted = self.n_features_to_select
        count = max(1, round(wanted * len(self.scores_))) if isinstance(wanted, float) else wanted
        return np.asarray(rankdata(-self.scores_, method="ordinal") <= count)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _measure(column: Floats, classes: NDArray[np.intp], levels: Floats) -> tuple[float, float, float]:
    values = np.unique(column)
    if len(values) < 2 or len(levels) < 2:
        return 0.0, 0.0, 0.0
    cells = values.searchsorted(column) * len(levels) + classes
    counts = np.bincount(cells, minlength=len(values) * len(levels))
    joint = counts.reshape(len(values), -1) / len(column)
    return _mutual_information(joint), _spearman(joint), _distance_correlation(joint, values, levels)


def _mid_ranks(shares: Floats) -> Floats:
    return np.asarray(shares.cumsum() - shares / 2)


def _mutual_information(joint: Floats) -> float:
    if len(joint) > BINS:
        deciles = (_mid_ranks(joint.sum(axis=1)) * BINS).astype(int)
        joint = np.add.reduceat(joint, np.unique(deciles, return_index=True)[1])
    return float(rel_entr(joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))).sum())


def _spearman(joint: Floats) -> float:
    p, q = joint.sum(axis=1), joint.sum(axis=0)
    x, y = _mid_ranks(p) - 0.5, _mid_ranks(q) - 0.5
    return float(x @ joint @ y / np.sqrt((p @ x**2) * (q @ y**2)))


def _distance_correlation(joint: Floats, values: Floats, levels: Floats) -> float:
    """On a line, dCov² = 4 ∬ (F(x, y) − F(x) F(y))² dx dy, and these F are step functions."""
    p, q = joint.sum(axis=1), joint.sum(axis=0)
    excess = (joint - np.outer(p, q)).cumsum(axis=0).cumsum(axis=1)[:-1, :-1]
    covariance = np.diff(values) @ excess**2 @ np.diff(levels)
    return float(np.sqrt(covariance / np.sqrt(_distance_variance(p, values) * _distance_variance(q, levels))))


def _distance_variance(shares: Floats, values: Floats) -> float:
    """The same integral for a variable with itself, where for s ≤ t the excess is F(s) (1 − F(t))."""
    below, steps = shares.cumsum()[:-1], np.diff(values)
    lower, upper = steps * below**2, steps * (1 - below) ** 2
    return float((2 * lower.cumsum() - lower) @ upper)
