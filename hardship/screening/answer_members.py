"""The models that read answers, and each column's part in their log odds."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from hardship.estimators.ffm import FFMClassifier
from hardship.estimators.rank_sum import RankSumSelector
from hardship.screening.crossfit import log_loss
from hardship.screening.members import Member
from hardship.screening.sheets import Encoded

Floats = NDArray[np.floating[Any]]

PENALTIES = (0.03, 0.1, 0.3, 1.0)
COLUMN_SHARES = (1.0, 0.5)
# Fewer examples cannot tell the settings apart.
MIN_PER_CLASS_TO_TUNE = 50
# The FFM's work grows with the square of its columns.
MOST_FFM_COLUMNS = 80
FFM_SHARE = 5 / 6
SUREST = 0.9999


class TunedLogistic(BaseEstimator):
    """Logistic regression, with the penalty and share of columns that best predict a third held back."""

    def fit(self, X: Floats, y: NDArray[np.bool_]) -> Self:
        share, penalty = (1.0, 0.3) if np.bincount(y).min() < MIN_PER_CLASS_TO_TUNE else self._tune(X, y)
        self.kept_ = RankSumSelector(share).fit(X, y).get_support()
        self.model_ = LogisticRegression(C=penalty, max_iter=500).fit(X[:, self.kept_], y)
        return self

    def _tune(self, X: Floats, y: NDArray[np.bool_]) -> tuple[float, float]:
        held = np.isin(np.arange(len(y)), np.argsort(y, kind="stable")[::3])
        selector, losses = RankSumSelector().fit(X[~held], y[~held]), {}
        for share in COLUMN_SHARES:
            columns = selector.set_params(n_features_to_select=share).transform(X)
            model = LogisticRegression(max_iter=500, tol=1e-3, warm_start=True)
            for penalty in PENALTIES:
                model.set_params(C=penalty).fit(columns[~held], y[~held])
                losses[share, penalty] = log_loss(model.decision_function(columns[held]), y[held])
        return min(losses, key=losses.__getitem__)

    def predict_proba(self, X: Floats) -> Floats:
        return np.asarray(self.model_.predict_proba(X[:, self.kept_]))

    def explain(self, X: Floats) -> Floats:
        parts = np.zeros(X.shape)
        parts[:, self.kept_] = X[:, self.kept_] * self.model_.coef_
        return parts


class SelectedFFM(BaseEstimator):
    """Hu's pipeline: rank-sum selection, then an FFM over the levels, in which a question is a field."""

    def __init__(self, fields: NDArray[np.intp], seed: int) -> None:
        self.fields = fields
        self.seed = seed

    def fit(self, X: Floats, y: NDArray[np.intp]) -> Self:
        selector = RankSumSelector(min(MOST_FFM_COLUMNS, round(FFM_SHARE * X.shape[1]))).fit(X, y)
        self.scores_, self.kept_ = selector.scores_, selector.get_support()
        ffm = FFMClassifier(
            self.fields[self.kept_],
            alpha=5.0,
            interaction_alpha=20.0,
            n_epochs=12,
            batch_size=256,
            random_state=self.seed,
        )
        self.model_ = ffm.fit(X[:, self.kept_], y)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.model_.predict_proba(X[:, self.kept_])

    def explain(self, X: Floats) -> Floats:
        """Towards being listed at all: each level's part counts by how likely that level is."""
        by_level, chances = self.model_.contributions(X[:, self.kept_]), self.predict_proba(X).T[1:, :, None]
        parts = np.zeros(X.shape)
        parts[:, self.kept_] = (by_level[1:] * chances).sum(axis=0) / chances.sum(axis=0) - by_level[0]
        return parts


def answer_members(encoded: Encoded, seed: int) -> dict[str, Member]:
    features = pd.DataFrame(encoded.matrix)

    def explain(fitted: Any, rows: Floats, odds: Floats) -> Floats:
        return encoded.by_question(fitted.explain(rows))

    return {
        "logistic": Member(TunedLogistic(), features, explain, most_examples=10_000, surest=SUREST),
        "ffm": Member(
            SelectedFFM(encoded.fields, seed),
            features,
            explain,
            most_examples=6000,
            note=lambda fitted: fitted.scores_,
            ordinal=True,
            surest=SUREST,
        ),
    }


def question_ranking(encoded: Encoded, scores: list[Floats]) -> list[dict[str, Any]]:
    """Each question by its best column's rank-sum ratio, averaged over the fits."""
    columns = pd.Series(np.mean(scores, axis=0), index=np.array(encoded.questions)[encoded.fields])
    best = columns.groupby(level=0).max().sort_values(ascending=False, kind="stable")
    return [{"question": str(question), "rsr": float(rsr)} for question, rsr in best.items()]
