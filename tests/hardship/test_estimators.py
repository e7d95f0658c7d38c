import subprocess
import sys

import numpy as np
import pytest
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import check_estimator

import hardship
from hardship import FScoreSelector, MahalanobisKNN, SeededKMeans

X, y = load_wine(return_X_y=True)
# The contract does not depend on how long an estimator works.
QUICK = {
    "DuelistSVR": {"evaluations": 4},
    "ForestOutlierScale": {"n_estimators": 3},
    "FScoreSelector": {"cv": 2, "patience": 1},
}


@pytest.mark.parametrize("name", hardship.__all__)
def test_estimators_keep_the_scikit_learn_contract(name):
    checks = check_estimator(getattr(hardship, name)(**QUICK.get(name, {})), on_skip=None, on_fail=None)
    assert len(checks) > 40
    assert [(each["check_name"], each["exception"]) for each in checks if each["status"] == "failed"] == []


def test_vocabulary_and_settings_load_no_numeric_library():
    code = "import sys, hardship.settings, hardship.vocabulary; print({'numpy', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_unshrunk_knn_votes_by_scipys_mahalanobis_distance():
    distances = cdist(X[1::2], X[::2], "mahalanobis", VI=np.linalg.inv(np.cov(X[::2].T)))
    votes = np.eye(3)[y[::2][distances.argsort(axis=1)[:, :7]]].mean(axis=1)
    assert MahalanobisKNN(7, shrinkage=0).fit(X[::2], y[::2]).predict_proba(X[1::2]) == pytest.approx(votes)


def test_knn_ignores_units():
    rescaled = X * np.logspace(-3, 3, X.shape[1])
    expected = MahalanobisKNN().fit(X, y).predict_proba(X)
    assert MahalanobisKNN().fit(rescaled, y).predict_proba(rescaled) == pytest.approx(expected)


def test_knn_ignores_constant_and_repeated_features():
    padded = np.column_stack([X, X[:, 0], np.ones(len(X))])
    expected = MahalanobisKNN(shrinkage=0).fit(X, y).predict_proba(X)
    assert MahalanobisKNN(shrinkage=0).fit(padded, y).predict_proba(padded) == pytest.approx(expected)


def test_kmeans_relabels_seeds_in_both_directions():
    points = [[0], [1], [2], [11], [3], [9], [10], [12], [4], [8]]
    model = SeededKMeans().fit(points, [0, 0, 0, 0, 1, 1, 1, 1, -1, -1])
    assert model.transduction_.tolist() == [0, 0, 0, 1, 0, 1, 1, 1, 0, 1]
    assert model.cluster_centers_.ravel() == pytest.approx([2, 10])
    assert model.decision_function([[7]]) == pytest.approx([5**2 - 3**2])


def test_kmeans_matches_scipy_from_the_same_seeds():
    points, seeds = scale(X), np.where(np.arange(len(y)) % 10, -1, y)
    starts = np.array([points[seeds == each].mean(axis=0) for each in range(3)])
    _, expected = kmeans2(points, starts, iter=100, minit="matrix")
    assert SeededKMeans().fit(points, seeds).transduction_.tolist() == expected.tolist()


def test_f_score_is_anovas_without_the_degrees_of_freedom():
    assert FScoreSelector().fit(X, y).scores_ * (len(y) - 3) / 2 == pytest.approx(f_classif(X, y)[0])


@pytest.mark.parametrize(("patience", "kept"), [(1, [1]), (2, [1, 3])])
def test_patience_carries_the_search_past_a_copy(patience, kept):
    noise, strong, weak = np.random.default_rng(0).normal(size=(3, 400))
    features = np.column_stack([noise, strong, strong, weak, np.ones(400)])
    selector = FScoreSelector(LogisticRegression(), patience=patience).fit(features, 2 * strong + weak > 0)
    assert selector.get_support(indices=True).tolist() == kept
