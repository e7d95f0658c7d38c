from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, PowerTransformer
from sklearn.svm import SVR
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from hardship.estimators.duels import Bits, duel

Floats = NDArray[np.float64]

# Base-2 logarithms, for a target of unit variance and features whose variances sum to one.
RANGES = {"C": (-2, 5), "gamma": (-6, 2), "epsilon": (-5, -0.5)}
BITS = 5  # For each parameter.
FOLDS = 3
TREES = 30
ROWS_AT_ONCE = 32  # Few enough for their kernel to stay in the processor's cache.


class DuelistSVR(RegressorMixin, BaseEstimator):
    """Support vector regression, with its parameters and features chosen by the improved duelist algorithm.

    A duelist is a string of bits that spells C, γ, ε and which features the kernel exp(−γ‖x − x′‖²) sees. Its
    cost is its cross-validated squared error within the training data. Source: Xu 2022 (see
    docs/methods/insights.md).

    Work is bounded by counts and never by the clock, so a seed always gives the same model.

    Parameters
    ----------
    evaluations : int
        How many candidates to judge.
    improved : bool
        False gives the plain duelist algorithm.
    rescale : bool
        Whether to pass the features through `RelevanceScaler`. If not, scale them first.
    search_samples, max_samples : int
        The most samples, drawn at random, on which to judge candidates and to fit the winner.
    random_state : int, RandomState or None

    Attributes
    ----------
    support_ : ndarray of shape (n_features,)
        Whether each feature was chosen.
    best_params_ : dict
        C, gamma and epsilon, for the standardised target.
    """

    def __init__(
        self,
        evaluations: int = 150,
        *,
        improved: bool = True,
        rescale: bool = True,
        search_samples: int = 500,
        max_samples: int = 4000,
        random_state: Any = 0,
    ) -> None:
        self.evaluations = evaluations
        self.improved = improved
        self.rescale = rescale
        self.search_samples = search_samples
        self.max_samples = max_samples
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.evaluations < 1 or min(self.search_samples, self.max_samples) < FOLDS:
            raise ValueError(f"The search needs one evaluation and {FOLDS} samples at least.")
        samples, target = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=FOLDS
        )
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        rng = np.random.default_rng(seed)
        drawn = rng.permutation(len(target))[: self.max_samples]
        self.mean_, self.spread_ = float(target.mean()), float(target.std()) or 1.0
        target = (target[drawn] - self.mean_) / self.spread_
        self.scaler_ = RelevanceScaler(seed) if self.rescale else FunctionTransformer()
        samples = self.scaler_.fit_transform(samples[drawn], target)

        few = slice(self.search_samples)
        genes = self._search(lambda genes: _error(samples[few], target[few], genes), samples.shape[1], rng)
        self.support_, self.best_params_ = _decode(genes, samples)
        self.svr_ = SVR(**self.best_params_).fit(samples[:, self.support_], target)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        samples = self.scaler_.transform(validate_data(self, X, dtype=np.float64, reset=False))
        return _predict(self.svr_, samples[:, self.support_]) * self.spread_ + self.mean_

    def _search(self, error: Callable[[Floats], float], features: int, rng: np.random.Generator) -> Floats:
        """The best genes: a number from 0 to 1 for each parameter, then for each feature."""
        length = BITS * len(RANGES) + features
        best = duel(lambda bits: error(_genes(bits)), length, self.evaluations, rng, improved=self.improved)
        return _genes(best)


class RelevanceScaler(TransformerMixin, BaseEstimator):
    """Takes out each feature's skew, then sets its variance to its importance in a small random forest.

    A useless feature then barely moves the kernel, so that a short search is enough.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Floats, y: Floats) -> Self:
        self.shape_ = make_pipeline(MinMaxScaler((0, 100), clip=True), PowerTransformer())
        forest = RandomForestRegressor(TREES, min_samples_leaf=5, random_state=self.random_state)
        importances = forest.fit(self.shape_.fit_transform(X), y).feature_importances_
        self.weights_ = np.sqrt(importances) if importances.any() else np.ones(X.shape[1])
        return self

    def transform(self, X: Floats) -> Floats:
        return np.asarray(self.shape_.transform(X) * self.weights_)


def _predict(svr: SVR, samples: Floats) -> Floats:
    """As `svr.predict`, but many times faster than libsvm's loop: −γ‖x − x′‖² is one matrix product."""
    vectors, values = svr.support_vectors_, np.full(len(samples), svr.intercept_[0])
    left = np.column_stack([samples, (samples**2).sum(axis=1), np.ones(len(samples))])
    right = -svr.gamma * np.vstack([-2 * vectors.T, np.ones(len(vectors)), (vectors**2).sum(axis=1)])
    for rows in gen_batches(len(samples), ROWS_AT_ONCE):
        exponents = left[rows] @ right
        values[rows] += np.exp(exponents, out=exponents) @ svr.dual_coef_[0]
    return values


def _genes(bits: Bits) -> Floats:
    """Parameters are in Gray code, so that neighbouring values are one flip apart."""
    gray, features = np.split(bits, [BITS * len(RANGES)])
    binary = np.logical_xor.accumulate(gray.reshape(-1, BITS), axis=1)
    return np.concatenate([binary @ 2.0 ** np.arange(BITS)[::-1] / (2**BITS - 1), features])


def _decode(genes: Floats, samples: Floats) -> tuple[Bits, dict[str, float]]:
    chosen = genes[len(RANGES) :] > 0.5
    chosen |= not chosen.any()
    parameters = {
        name: float(2 ** (low + gene * (high - low)))
        for (name, (low, high)), gene in zip(RANGES.items(), genes, strict=False)
    }
    parameters["gamma"] /= float(samples[:, chosen].var(axis=0).sum()) or 1
    return chosen, parameters


def _error(samples: Floats, target: Floats, genes: Floats) -> float:
    chosen, parameters = _decode(genes, samples)
    squares = 0.0
    with config_context(assume_finite=True, skip_parameter_validation=True):
        kernel = rbf_kernel(samples[:, chosen], gamma=parameters.pop("gamma"))
        for train, test in KFold(FOLDS).split(kernel):
            svr = SVR(kernel="precomputed", tol=0.01, **parameters)
            svr.fit(kernel[np.ix_(train, train)], target[train])
            guess = kernel[np.ix_(test, train[svr.support_])] @ svr.dual_coef_[0] + svr.intercept_[0]
            squares += float(((guess - target[test]) ** 2).sum())
    return squares / len(target)
