from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.stats import median_abs_deviation
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils import Tags, gen_batches
from sklearn.utils.validation import validate_data

# The most proximities held at once: few enough to stay in the processor's cache.
BLOCK = 200_000


class ForestOutlierScale(BaseEstimator):
    """How unlike the rest of its own class each training sample is, by random-forest proximity.

        raw(i) = n / Σ_{j in i's class} prox(i, j)²,    scale = (raw − class median) / class MAD

    where prox is the share of trees in which two samples reach the same leaf. Source: Zhang 2022 (see
    docs/methods/checks.md), with the median and MAD of R's `randomForest::outlier` where the paper has the
    mean and variance. If a class's MAD is zero, its mean absolute deviation stands in.

    Proximities are summed a block of rows at a time, so memory does not grow with n².

    Parameters
    ----------
    n_estimators, min_samples_leaf, max_samples, random_state, n_jobs
        As for `RandomForestClassifier`.

    Attributes
    ----------
    forest_ : RandomForestClassifier
    outlier_scale_ : ndarray of shape (n_samples,)
        Higher is more unlike.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        min_samples_leaf: int = 1,
        max_samples: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.max_samples = max_samples
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, y = validate_data(self, X, y)
        self.forest_ = RandomForestClassifier(**self.get_params()).fit(samples, y)
        leaves = self.forest_.apply(samples)
        self.outlier_scale_ = np.empty(len(samples))
        for label in self.forest_.classes_:
            raw = len(samples) / _squared_proximities(leaves[y == label])
            spread = median_abs_deviation(raw, scale="normal") or abs(raw - np.median(raw)).mean() or 1.0
            self.outlier_scale_[y == label] = (raw - np.median(raw)) / spread
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _squared_proximities(leaves: NDArray[np.intp]) -> NDArray[np.float64]:
    """Each sample's sum of them. `leaves` is by sample and tree."""
    size, trees = leaves.shape
    reached = (leaves + np.arange(trees) * (leaves.max() + 1)).astype(np.int32)
    starts = np.arange(size + 1, dtype=np.int32) * trees
    members = csr_array((np.ones(leaves.size), reached.ravel(), starts)).T.tocsr()
    sums = np.empty(size)
    for rows in gen_batches(size, max(1, BLOCK // size)):
        # A row lists the members of all its sample's leaves. Made dense, the repeats add up.
        met = members[reached[rows].ravel()]
        shared = csr_array((met.data, met.indices, met.indptr[::trees]), (len(sums[rows]), size)).toarray()
        sums[rows] = np.einsum("ij,ij->i", shared, shared)
    return np.asarray(sums / trees**2)
