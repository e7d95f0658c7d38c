import tracemalloc

import dcor
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax, softmax
from scipy.stats import spearmanr
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, mutual_info_score

from hardship import FFMClassifier, ForestOutlierScale, RankSumSelector
from hardship.estimators import ffm, forest_outliers

X, y = load_wine(return_X_y=True)
FIELDS = {"ffm": [2, 0, 1, 0, 2, 3, 2], "fm": [0] * 7}


def small_sheets():
    """Two columns add up to a constant, as a question's options do, and one is never used."""
    samples = np.random.default_rng(0).normal(size=(12, 7))
    samples[:, 3], samples[:, 6] = 1 - samples[:, 1], 0
    return samples, np.arange(12) % 3


def by_the_formula(samples, fields, b, w, V):
    scores = b + samples @ w.T
    for i, j in zip(*np.triu_indices(len(fields), 1), strict=True):
        weights = (V[..., i, fields[j]] * V[..., j, fields[i]]).sum(axis=1)
        scores += np.outer(samples[:, i] * samples[:, j], weights)
    return scores


@pytest.mark.parametrize("fields", FIELDS.values(), ids=FIELDS)
def test_ffm_scores_and_contributions_follow_the_formula(fields):
    samples, classes = small_sheets()
    model = FFMClassifier(fields, interaction_alpha=0, random_state=0).fit(samples, classes)
    others = np.random.default_rng(1).normal(size=(5, 7))
    scores = by_the_formula(others, fields, model.intercept_, model.coef_, model.factors_)
    assert model.predict_proba(others) == pytest.approx(softmax(scores, axis=1))
    assert model.contributions(others).sum(axis=2).T + model.intercept_ == pytest.approx(scores)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("fields", FIELDS.values(), ids=FIELDS)
def test_ffm_takes_adagrads_steps_down_the_formulas_finite_differences(fields, dtype):
    samples, classes = small_sheets()

    def after(epochs):
        model = FFMClassifier(fields, 2, n_epochs=epochs, random_state=0).fit(samples.astype(dtype), classes)
        return model.intercept_, model.coef_, model.factors_

    shapes = [each.shape for each in after(0)]
    ends = np.cumsum([np.prod(shape) for shape in shapes])[:-1]

    def loss(values):
        b, w, V = map(np.reshape, np.split(values, ends), shapes)
        logs = log_softmax(by_the_formula(samples, fields, b, w, V), axis=1)
        return -logs[range(12), classes].mean() + ((w**2).sum() + 10 * (V**2).sum()) / 2 / 12

    values, history = np.concatenate(after(0), axis=None, dtype=float), ffm.INITIAL_HISTORY
    for _ in range(2):
        gradient = approx_fprime(values, loss)
        history += gradient**2
        values -= 0.1 * gradient / np.sqrt(history)
    assert np.concatenate(after(2), axis=None) == pytest.approx(values, abs=1e-5)


@pytest.mark.parametrize("fields", [None, [0] * 4], ids=["ffm", "fm"])
def test_ffm_learns_an_interaction_that_logistic_regression_cannot(fields):
    samples = np.random.default_rng(0).choice([-1.0, 1.0], (1000, 4))
    classes = samples[:, 0] * samples[:, 1] > 0
    paired, logistic = (
        log_loss(classes[500:], model.fit(samples[:500], classes[:500]).predict_proba(samples[500:]))
        for model in (FFMClassifier(fields, random_state=0), LogisticRegression())
    )
    assert paired < 0.15
    assert logistic > 0.68


def test_ffm_refuses_fields_that_do_not_fit():
    with pytest.raises(ValueError, match="each of the 13"):
        FFMClassifier([0, 1]).fit(X, y)


def test_the_three_measures_match_their_references():
    features, levels = np.column_stack([X, X[:, 0].round(), X[:, 6] > 2]), np.array([0, 1, 5])[y]
    selector = RankSumSelector().fit(features, levels)
    expected = [dcor.distance_correlation(each, levels.astype(float), method="naive") for each in features.T]
    assert selector.distance_correlation_ == pytest.approx(expected)
    assert selector.spearman_ == pytest.approx([spearmanr(each, levels)[0] for each in features.T])
    deciles = (pd.Series(X[:, 0]).rank() - 0.5) / len(X) * 10 // 1
    information = [mutual_info_score(each, levels) for each in (deciles, features[:, -2], features[:, -1])]
    assert selector.mutual_information_[[0, -2, -1]] == pytest.approx(information)


def test_rank_sum_counts_a_falling_feature_like_a_rising_one():
    noise = np.random.default_rng(0).normal(size=(3, len(y)))
    features = np.column_stack([noise[0], -y + 0.3 * noise[1], np.ones(len(y)), y + noise[2]])
    selector = RankSumSelector(2).fit(features, y)
    assert selector.scores_ == pytest.approx([2 / 4, 4 / 4, 1 / 4, 3 / 4])
    assert selector.get_support(indices=True).tolist() == [1, 3]


def test_the_outlier_scale_matches_the_dense_formula_and_finds_a_wrong_label(monkeypatch):
    monkeypatch.setattr(forest_outliers, "BLOCK", 1000)
    classes = np.r_[2, y[1:]]
    model = ForestOutlierScale(50, random_state=0).fit(X, classes)
    leaves = model.forest_.apply(X)
    proximity = (leaves[:, None] == leaves).mean(axis=2)
    raw = pd.Series(len(X) / (proximity**2 * (classes[:, None] == classes)).sum(axis=1))
    centred = raw - raw.groupby(classes).transform("median")
    expected = centred / (1.482602 * centred.abs().groupby(classes).transform("median"))
    assert model.outlier_scale_ == pytest.approx(expected.to_numpy(), rel=1e-5)
    assert model.outlier_scale_.argmax() == 0


def test_the_outlier_scale_never_holds_every_pair():
    classes = np.arange(16_000) % 2
    tracemalloc.start()
    model = ForestOutlierScale(2).fit(classes[:, None], classes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(classes) ** 2 / 2
    assert not model.outlier_scale_.any()
