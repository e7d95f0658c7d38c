from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Floats = NDArray[np.floating[Any]]

INITIAL_SPREAD = 0.05


class FFMClassifier(ClassifierMixin, BaseEstimator):
    """A multi-class field-aware factorisation machine, trained by AdaGrad.

        zᶜ(x) = bᶜ + Σᵢ wᶜᵢ xᵢ + Σ_{i<j} ⟨Vᶜ[i, field j], Vᶜ[j, field i]⟩ xᵢ xⱼ,    P = softmax(z)

    Source: Eqs. 10 and 11 of Hu 2020 (see docs/methods/answers.md). The paper gives all classes one
    interaction term, which cancels in the softmax; here each has its own vectors.

    The inner products form one matrix for each batch, so scores and gradients are matrix products. That
    suits a questionnaire's hundreds of features, not millions. Scale the features first.

    Parameters
    ----------
    fields : array-like of shape (n_features,), optional
        Each feature's field. By default each has its own. With one field for all, this is a plain FM.
    n_factors : int
        The length of each vector: the paper's k.
    learning_rate : float
    alpha, interaction_alpha : float
        The L2 penalties on w and on V, against the summed log loss.
    n_epochs, batch_size : int
    random_state : int or RandomState, optional

    Attributes
    ----------
    intercept_ : ndarray of shape (n_classes,)
    coef_ : ndarray of shape (n_classes, n_features)
    factors_ : ndarray of shape (n_classes, n_factors, n_features, n_fields)
    """

    def __init__(
        self,
        fields: ArrayLike | None = None,
        n_factors: int = 4,
        learning_rate: float = 0.1,
        alpha: float = 1.0,
        interaction_alpha: float = 10.0,
        n_epochs: int = 30,
        batch_size: int = 256,
        random_state: Any = None,
    ) -> None:
        self.fields = fields
        self.n_factors = n_factors
        self.learning_rate = learning_rate
        self.alpha = alpha
        self.interaction_alpha = interaction_alpha
        self.n_epochs = n_epochs
        self.batch_size = batch_size
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        samples, y = validate_data(self, X, y, dtype=[np.float64, np.float32])
        check_classification_targets(y)
        self.classes_, classes = np.unique(y, return_inverse=True)
        size, width = samples.shape
        fields = np.arange(width) if self.fields is None else np.asarray(self.fields)
        if fields.shape != (width,):
            raise ValueError(f"`fields` must name one field for each of the {width} features.")
        names, self.fields_ = np.unique(fields, return_inverse=True)

        random = check_random_state(self.random_state)
        targets = np.eye(len(self.classes_), dtype=samples.dtype)[classes]
        self.intercept_ = np.log(targets.mean(axis=0))
        self.coef_ = np.zeros((len(self.classes_), width), samples.dtype)
        shape = (len(self.classes_), self.n_factors, width, len(names))
        # Each vector lies together in memory, which the products and sums below depend on for speed.
        vectors = np.moveaxis(random.normal(0, INITIAL_SPREAD, shape), 1, 3).astype(samples.dtype, order="C")
        self.factors_ = np.moveaxis(vectors, 3, 1)

        parameters = (self.intercept_, self.coef_, self.factors_)
        # Starting above zero keeps the first steps along faint gradients short.
        histories = [np.full_like(each, 1e-4) for each in parameters]
        for _ in range(self.n_epochs):
            order = random.permutation(size)
            for batch in gen_batches(size, self.batch_size, min_batch_size=self.batch_size // 2):
                gradients = self._gradients(samples[order[batch]], targets[order[batch]], size)
                for parameter, history, gradient in zip(parameters, histories, gradients, strict=True):
                    history += gradient**2
                    gradient *= self.learning_rate
                    gradient /= np.sqrt(history)
                    parameter -= gradient
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        samples = self._validate(X)
        return np.asarray(softmax(self._scores(samples, self._pairs()), axis=1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        winners = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def contributions(self, X: ArrayLike) -> Floats:
        """Each feature's part of z − b, by class, sample and feature. A pair's term is shared equally."""
        samples = self._validate(X)
        return np.asarray(samples * (self.coef_[:, None] + samples @ self._pairs() / 2))

    def _validate(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))

    def _pairs(self) -> Floats:
        """W[c, i, j]: the weight of features i and j together."""
        own = np.moveaxis(self.factors_, 1, 3).take(self.fields_, axis=2)
        return np.asarray(np.einsum("cijk,cjik->cij", own, own) * self._apart())

    def _apart(self) -> NDArray[np.bool_]:
        return ~np.eye(len(self.fields_), dtype=bool)

    def _scores(self, samples: Floats, weights: Floats) -> Floats:
        interactions = np.einsum("cni,ni->nc", samples @ weights, samples) / 2
        return np.asarray(self.intercept_ + samples @ self.coef_.T + interactions)

    def _gradients(self, samples: Floats, targets: Floats, size: int) -> tuple[Floats, Floats, Floats]:
        """Of the batch's mean log loss, plus one sample's share of the penalties."""
        errors = (softmax(self._scores(samples, self._pairs()), axis=1) - targets) / len(samples)
        by_pair = np.stack([samples.T @ (samples * error[:, None]) for error in errors.T]) * self._apart()
        return (
            errors.sum(axis=0),
            errors.T @ samples + self.alpha / size * self.coef_,
            self._by_factor(by_pair) + self.interaction_alpha / size * self.factors_,
        )

    def _by_factor(self, by_pair: Floats) -> Floats:
        """For each V[i, field], the sum over that field's features j of by_pair[i, j] V[j, field i]."""
        vectors = np.moveaxis(self.factors_, 1, 3)
        classes, width, fields, _ = vectors.shape
        order = np.argsort(self.fields_, kind="stable")
        partners = (np.arange(classes)[:, None, None] * width + order) * fields + self.fields_[:, None]
        starts = np.r_[0, np.tile(np.bincount(self.fields_), classes * width).cumsum()]
        sums = csr_array((by_pair[..., order].ravel(), partners.ravel(), starts), (len(starts) - 1,) * 2)
        gradients: Floats = sums @ vectors.reshape(-1, self.n_factors)
        return np.moveaxis(gradients.reshape(vectors.shape), 3, 1)
