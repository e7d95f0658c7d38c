from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import get_scorer
from sklearn.model_selection import StratifiedKFold
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from hardship.estimators.knn import MahalanobisKNN


class FScoreSelector(SelectorMixin, BaseEstimator):
    """Forward search in order of F-score (FSIPD).

        F = Σⱼ nⱼ (μⱼ − μ)²  /  Σⱼ Σ_{x in class j} (x − μⱼ)²

    Features join one at a time, highest F first, for as long as the classifier's cross-validated score
    improves. Source: Eqs. 12 to 14 of the MD-KNN paper (see docs/methods/md-knn.md), with their squares
    restored. If a class has a single sample nothing can be validated, and every feature is kept.

    Parameters
    ----------
    estimator : classifier, optional
        By default, `MahalanobisKNN()`.
    scoring : str or callable
        The paper uses "accuracy", which hardly moves when one class is much the largest.
    tol : float
        The least gain for which a feature is kept: the paper's φ.
    patience : int
        The search ends when this many features in a row have failed. The paper's is 1, with which one
        near-copy of the best feature ends it.
    cv : int
        Stratified folds; fewer if a class is smaller than this.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Each feature's F.
    support_ : ndarray of shape (n_features,)
        Whether each feature was kept.
    """

    def __init__(
        self,
        estimator: Any = None,
        scoring: Any = "roc_auc_ovr",
        tol: float = 0.001,
        patience: int = 3,
        cv: int = 3,
    ) -> None:
        self.estimator = estimator
        self.scoring = scoring
        self.tol = tol
        self.patience = patience
        self.cv = cv

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        _, classes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            raise ValueError("Features cannot be selected with only one class.")
        self.scores_ = _f_scores(samples, classes)
        folds = min(self.cv, sizes.min())
        features = np.arange(samples.shape[1])
        self.support_ = np.isin(features, self._search(samples, classes, folds) if folds > 1 else features)
        return self

    def _search(self, samples: NDArray[np.float64], classes: NDArray[np.intp], folds: int) -> list[int]:
        judge = MahalanobisKNN() if self.estimator is None else self.estimator
        scorer, splits = get_scorer(self.scoring), list(StratifiedKFold(folds).split(samples, classes))

        def validate(trial: NDArray[np.float64]) -> float:
            scores = [
                scorer(clone(judge).fit(trial[taught], classes[taught]), trial[held], classes[held])
                for taught, held in splits
            ]
            return float(np.mean(scores))

        kept: list[int] = []
        best, failures = -np.inf, 0
        for feature in np.argsort(-self.scores_, kind="stable"):
            score = validate(samples[:, [*kept, feature]])
            if score - best >= self.tol:
                kept, best, failures = [*kept, feature], score, 0
            elif (failures := failures + 1) >= self.patience:
                break
        return kept

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _f_scores(samples: NDArray[np.float64], classes: NDArray[np.intp]) -> NDArray[np.float64]:
    """A constant scores 0, and a feature that is constant only within each class scores infinity."""
    centres = np.array([samples[classes == each].mean(axis=0) for each in range(classes.max() + 1)])[classes]
    between = ((centres - samples.mean(axis=0)) ** 2).sum(axis=0)
    within = ((samples - centres) ** 2).sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.ptp(samples, axis=0) > 0, between / within, 0.0)
