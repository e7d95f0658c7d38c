from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

Floats = NDArray[np.float64]


class FuzzyCMeans(ClusterMixin, BaseEstimator):
    """Clusters to which each sample belongs by degrees.

    Minimises Σᵢ Σₖ uᵢₖᵐ ‖xᵢ − cₖ‖² by repeating, until no membership moves by `tol`,

        uᵢₖ ∝ ‖xᵢ − cₖ‖^(−2 ÷ (m − 1)),    cₖ = Σᵢ uᵢₖᵐ xᵢ ÷ Σᵢ uᵢₖᵐ

    Source: the MD-KNN paper (see docs/methods/insights.md). Scale the features first.

    Parameters
    ----------
    n_clusters : int
    m : float
        The fuzziness, above 1. Near 1 this is k-means.
    n_init : int
        How many k-means++ starts to try. The lowest objective wins.
    max_iter : int
    tol : float
    random_state : int, RandomState or None

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, n_features)
    membership_ : ndarray of shape (n_samples, n_clusters)
    labels_ : ndarray of shape (n_samples,)
    objective_ : float
    """

    def __init__(
        self,
        n_clusters: int = 3,
        *,
        m: float = 2.0,
        n_init: int = 5,
        max_iter: int = 300,
        tol: float = 1e-6,
        random_state: Any = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        if self.m <= 1 or min(self.n_init, self.max_iter) < 1:
            raise ValueError("m must be above 1, and n_init and max_iter at least 1.")
        samples = validate_data(self, X, dtype=np.float64)
        random = check_random_state(self.random_state)
        starts = (
            kmeans_plusplus(samples, self.n_clusters, random_state=random)[0] for _ in range(self.n_init)
        )
        runs = (self._settle(samples, centres) for centres in starts)
        self.objective_, self.cluster_centers_, self.n_iter_ = min(runs, key=lambda run: run[0])
        self.membership_ = self._membership(samples, self.cluster_centers_)
        self.labels_ = self.membership_.argmax(axis=1)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each sample's membership of each cluster."""
        check_is_fitted(self)
        return self._membership(validate_data(self, X, dtype=np.float64, reset=False), self.cluster_centers_)

    def predict(self, X: ArrayLike) -> NDArray[np.intp]:
        return np.asarray(self.predict_proba(X).argmax(axis=1))

    def _settle(self, samples: Floats, centres: Floats) -> tuple[float, Floats, int]:
        membership, passes, moved = self._membership(samples, centres), 0, np.inf
        while moved >= self.tol and passes < self.max_iter:
            weights = np.maximum(membership**self.m, np.finfo(float).tiny)
            centres = (weights / weights.sum(axis=0)).T @ samples
            before, membership = membership, self._membership(samples, centres)
            passes, moved = passes + 1, np.abs(membership - before).max()
        return float((membership**self.m * cdist(samples, centres, "sqeuclidean")).sum()), centres, passes

    def _membership(self, samples: Floats, centres: Floats) -> Floats:
        # In logarithms, so that neither a sample on a centre nor an m near 1 overflows.
        squares = np.maximum(cdist(samples, centres, "sqeuclidean"), np.finfo(float).tiny)
        return np.asarray(softmax(-np.log(squares) / (self.m - 1), axis=1))
