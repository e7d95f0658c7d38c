from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

UNLABELLED = -1


class SeededKMeans(ClassifierMixin, BaseEstimator):
    """Semi-supervised k-means: each class starts a cluster, and any sample may end in another.

    Each centre starts at the mean of its class's seeds. Then, until nothing moves,

        label(x) = argminₖ ‖x − cₖ‖,    cₖ = mean {x : label(x) = k}

    over seeds and unlabelled samples alike. Source: Algorithm 2 of Ma 2020 (see docs/methods/kmeans.md).

    In `y`, -1 marks an unlabelled sample, unless that would leave fewer than two classes to tell apart.
    Distances are Euclidean, so scale the features first.

    Parameters
    ----------
    max_iter : int
        The most passes to make.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_classes, n_features)
    transduction_ : ndarray of shape (n_samples,)
        The class in which each training sample ended. Where it differs from `y`, a seed was relabelled.
    """

    def __init__(self, max_iter: int = 300) -> None:
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, seeds = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(seeds)
        labels = np.unique(seeds)
        self.classes_ = labels[labels != UNLABELLED] if len(labels) > 2 else labels
        starts = np.array([samples[seeds == label].mean(axis=0) for label in self.classes_])
        clusters = KMeans(len(starts), init=starts, n_init=1, max_iter=self.max_iter, tol=0).fit(samples)
        self.cluster_centers_, self.n_iter_ = clusters.cluster_centers_, clusters.n_iter_
        self.transduction_ = self.classes_[clusters.labels_]
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Minus the squared distance to each centre; with two classes, the second's less the first's."""
        closeness = self._closeness(X)
        return closeness[:, 1] - closeness[:, 0] if len(self.classes_) == 2 else closeness

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        nearest = self._closeness(X).argmax(axis=1)
        return np.asarray(self.classes_[nearest])

    def _closeness(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        samples = validate_data(self, X, dtype=np.float64, reset=False)
        return -np.asarray(cdist(samples, self.cluster_centers_, "sqeuclidean"))
