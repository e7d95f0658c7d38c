from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.covariance import ledoit_wolf_shrinkage, shrunk_covariance
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


class MahalanobisKNN(ClassifierMixin, BaseEstimator):
    """A vote among the nearest neighbours by Mahalanobis distance (MD-KNN).

        d(x, y) = √((x − y)ᵀ Σ⁻¹ (x − y))

    Source: Eq. 8 of the MD-KNN paper (see docs/methods/md-knn.md). The paper inverts the sample covariance,
    which magnifies noise when features are nearly collinear. Here Σ is shrunk towards its diagonal.

    Parameters
    ----------
    n_neighbors : int, optional
        How many vote. By default, the square root of the number of training samples.
    shrinkage : float from 0 to 1, optional
        0 gives the paper's distance, 1 the Euclidean distance between standardised features.
        By default, Ledoit and Wolf's estimate.

    Attributes
    ----------
    whitening_ : ndarray of shape (n_features, n_features)
        W such that W Wᵀ = Σ⁻¹, which makes the distance Euclidean.
    """

    def __init__(self, n_neighbors: int | None = None, shrinkage: float | None = None) -> None:
        self.n_neighbors = n_neighbors
        self.shrinkage = shrinkage

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(y)
        self.classes_, self.votes_ = np.unique(y, return_inverse=True)
        spread = np.where(np.ptp(samples, axis=0) > 0, samples.std(axis=0), np.inf)
        standard = (samples - samples.mean(axis=0)) / spread
        shrinkage = ledoit_wolf_shrinkage(standard) if self.shrinkage is None else self.shrinkage
        covariance = shrunk_covariance(standard.T @ standard / len(samples), shrinkage)
        variances, directions = np.linalg.eigh(covariance)
        # As in a pseudo-inverse, a direction in which nothing varies adds no distance.
        scales = np.sqrt(np.where(variances > 1e-10, variances, np.inf))
        self.whitening_ = directions / scales / spread[:, None]

        voters = round(len(samples) ** 0.5) if self.n_neighbors is None else self.n_neighbors
        self.n_neighbors_ = min(voters, len(samples))
        # On the few features that a search keeps, SciPy's tree is twice as fast as scikit-learn's searches.
        self.tree_ = KDTree(samples @ self.whitening_, leafsize=48)
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each class's share of the votes."""
        check_is_fitted(self)
        whitened = validate_data(self, X, dtype=np.float64, reset=False) @ self.whitening_
        votes = self.votes_[self.tree_.query(whitened, self.n_neighbors_)[1]].reshape(len(whitened), -1)
        return np.column_stack([(votes == each).mean(axis=1) for each in range(len(self.classes_))])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        winners = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])
