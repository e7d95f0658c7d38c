from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import get_blas_funcs
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from hardship.estimators.ffm_loss import Loss
from hardship.estimators.ffm_pairs import Floats

INITIAL_SPREAD = 0.05
# Starting AdaGrad's sums above zero keeps the first steps along faint gradients short.
INITIAL_HISTORY = 1e-4
# A step moves every vector, however few samples it saw, so small batches cost much and gain little.
STEPS_PER_EPOCH = 4
BATCH_SIZES = (256, 4096)

_THREADS = ThreadpoolController()


class FFMClassifier(ClassifierMixin, BaseEstimator):
    """A multi-class field-aware factorisation machine, trained by AdaGrad.

        zᶜ(x) = bᶜ + Σᵢ wᶜᵢ xᵢ + Σ_{i<j} ⟨Vᶜ[i, field j], Vᶜ[j, field i]⟩ xᵢ xⱼ,    P = softmax(z)

    Source: Eqs. 10 and 11 of Hu 2020 (see docs/methods/answers.md). The paper gives all classes one
    interaction term, which cancels in the softmax; here each has its own vectors.

    The inner products form one matrix for each batch, so scores and gradients are matrix products. That
    suits a questionnaire's hundreds of features, not millions. Scale the features first. Training keeps
    the samples' precision, and float32 is faster.

    Parameters
    ----------
    fields : array-like of shape (n_features,), optional
        Each feature's field. By default each has its own. With one field for all, this is a plain FM.
    n_factors : int
        The length of each vector: the paper's k.
    learning_rate : float
    alpha, interaction_alpha : float
        The L2 penalties on w and on V, against the summed log loss.
    n_epochs : int
    batch_size : int, optional
        By default a quarter of the samples, but from 256 to 4,096.
    random_state : int or RandomState, optional

    Attributes
    ----------
    intercept_ : ndarray of shape (n_classes,)
    coef_ : ndarray of shape (n_classes, n_features)
    factors_ : ndarray of shape (n_classes, n_factors, n_features, n_fields)
    interactions_ : ndarray of shape (n_classes, n_features, n_features)
        The inner products: each pair's weight, on both sides of a zero diagonal.
    """

    def __init__(
        self,
        fields: ArrayLike | None = None,
        n_factors: int = 4,
        learning_rate: float = 0.1,
        alpha: float = 1.0,
        interaction_alpha: float = 10.0,
        n_epochs: int = 30,
        batch_size: int | None = None,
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
        width = samples.shape[1]
        fields = np.arange(width) if self.fields is None else np.asarray(self.fields)
        if fields.shape != (width,):
            raise ValueError(f"`fields` must name one field for each of the {width} features.")
        _, self.fields_, sizes = np.unique(fields, return_inverse=True, return_counts=True)

        random = check_random_state(self.random_state)
        start = random.normal(0, INITIAL_SPREAD, (len(self.classes_), self.n_factors, width, len(sizes)))
        # `FieldPairs` needs the smallest fields first.
        by_size, features = sizes.argsort(kind="stable"), np.lexsort((self.fields_, sizes[self.fields_]))
        vectors = np.moveaxis(start, 1, 3)[:, features][:, :, by_size].astype(samples.dtype, order="C")
        # NumPy and SciPy each bring a BLAS. Called in turn, their threads only get in each other's way.
        with _THREADS.limit(limits=1, user_api="blas"):
            loss = Loss(samples.take(features, axis=1), classes, vectors, sizes[by_size])
            self._descend(loss, len(samples), random)

        back = features.argsort()
        self.intercept_, self.coef_ = loss.intercept, loss.coef[:, back]
        self.factors_ = np.moveaxis(vectors[:, back][:, :, by_size.argsort()], 3, 1)
        pairs = loss.pairs.weights()
        self.interactions_ = (pairs + pairs.mT)[:, back][:, :, back]
        return self

    def _descend(self, loss: Loss, size: int, random: np.random.RandomState) -> None:
        penalties = (0.0, self.alpha / size, self.interaction_alpha / size)
        optimisers = [
            _AdaGrad(parameter, penalty, self.learning_rate)
            for parameter, penalty in zip(loss.parameters, penalties, strict=True)
        ]
        batch_size = self.batch_size or int(np.clip(np.ceil(size / STEPS_PER_EPOCH), *BATCH_SIZES))
        for _ in range(self.n_epochs):
            order = random.permutation(size)
            for batch in gen_batches(size, batch_size, min_batch_size=batch_size // 2):
                for optimiser, gradient in zip(optimisers, loss.gradients(order[batch]), strict=True):
                    optimiser.step(gradient)

    def predict_proba(self, X: ArrayLike) -> Floats:
        return np.asarray(softmax(self.contributions(X).sum(axis=2).T + self.intercept_, axis=1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        winners = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def contributions(self, X: ArrayLike) -> Floats:
        """Each feature's part of z − b, by class, sample and feature. A pair's term is shared equally."""
        check_is_fitted(self)
        samples = validate_data(self, X, dtype=np.float64, reset=False)
        return np.asarray(samples * (self.coef_[:, None] + samples @ (self.interactions_ / 2)))


class _AdaGrad:
    """Steps an array in place, under an L2 penalty. A step makes no new array as large as it."""

    def __init__(self, parameter: Floats, penalty: float, rate: float) -> None:
        self.values, self.penalty, self.rate = parameter.reshape(-1), penalty, rate
        self.history, self.spare = np.full_like(self.values, INITIAL_HISTORY), np.empty_like(self.values)
        self.add_scaled = get_blas_funcs("axpy", [self.values])

    def step(self, gradient: Floats) -> None:
        """Uses up `gradient`."""
        slope = self.add_scaled(self.values, gradient.reshape(-1), a=self.penalty)
        self.history += np.square(slope, out=self.spare)
        slope /= np.sqrt(self.history, out=self.spare)
        self.add_scaled(slope, self.values, a=-self.rate)
