import tracemalloc

import dcor
import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, mutual_info_score

from hardship import FFMClassifier, ForestOutlierScale, RankSumSelector
from hardship.estimators import forest_outliers

X, y = load_wine(return_X_y=True)
FIELDS = {"ffm": [0, 0, 1, 2, 2], "fm": [0] * 5}


def small_ffm(fields):
    random = np.random.default_rng(0)
    samples, classes = random.normal(size=(12, 5)), np.arange(12) % 3
    model = FFMClassifier(fields, n_factors=2, n_epochs=1, random_state=0).fit(samples, classes)
    model.factors_ = random.normal(0, 0.5, model.factors_.shape)
    return model, samples, classes


@pytest.mark.parametrize("fields", FIELDS.values(), ids=FIELDS)
def test_ffm_scores_and_contributions_follow_the_formula(fields):
    model, samples, _ = small_ffm(fields)
    V, scores = model.factors_, model.intercept_ + samples @ model.coef_.T
    for i, j in zip(*np.triu_indices(5, 1), strict=True):
        scores += np.outer(
            samples[:, i] * samples[:, j], (V[..., i, fields[j]] * V[..., j, fields[i]]).sum(1)
        )
    assert model.predict_proba(samples) == pytest.approx(np.exp(scores) / np.exp(scores).sum(1)[:, None])
    assert model.contributions(samples).sum(axis=2).T + model.intercept_ == pytest.approx(scores)


@pytest.mark.parametrize("fields", FIELDS.values(), ids=FIELDS)
def test_ffm_gradients_match_finite_differences(fields):
    model, samples, classes = small_ffm(fields)

    def loss():
        penalty = model.alpha * (model.coef_**2).sum() + model.interaction_alpha * (model.factors_**2).sum()
        return -np.log(model.predict_proba(samples)[range(12), classes]).mean() + penalty / 2 / 12

    gradients = model._gradients(samples, np.eye(3)[classes], 12)
    for parameter, gradient in zip((model.intercept_, model.coef_, model.factors_), gradients, strict=True):
        for place in np.ndindex(parameter.shape):
            parameter[place] += 1e-6
            above = loss()
            parameter[place] -= 2e-6
            assert gradient[place] == pytest.approx((above - loss()) / 2e-6, abs=1e-6)
            parameter[place] += 1e-6


@pytest.mark.parametrize("fields", [None, [0] * 4], ids=["ffm", "fm"])
def test_ffm_learns_an_interaction_that_logistic_regression_cannot(fields):
    samples = np.random.default_rng(0).choice([-1.0, 1.0], (1000, 4))
    classes = samples[:, 0] * samples[:, 1] > 0
    ffm, logistic = (
        log_loss(classes[500:], model.fit(samples[:500], classes[:500]).predict_proba(samples[500:]))
        for model in (FFMClassifier(fields, random_state=0), LogisticRegression())
    )
    assert ffm < 0.15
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
