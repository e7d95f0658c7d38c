from itertools import islice

import numpy as np
import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori
from scipy.stats import kstest
from skfuzzy.cluster import cmeans
from sklearn.datasets import load_iris
from sklearn.preprocessing import scale

from hardship import DuelistSVR, FuzzyCMeans
from hardship.estimators.duels import chaos, duel
from hardship.insights.apriori import balance_factors, balanced_support, frequent_sets, rows_where
from hardship.insights.forecast import forecast_averages
from hardship.insights.patterns import Condition, find_rules, shares_by_band
from hardship.insights.segments import find_segments, holm


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_frequent_sets_are_mlxtends(rng):
    table = pd.DataFrame(rng.random((200, 9)) < np.linspace(0.1, 0.8, 9), columns=list("abcdefghi"))
    ours = frequent_sets({item: rows_where(table[item]) for item in table}, 10)
    theirs = apriori(table, 9.5 / 200, use_colnames=True)
    assert max(map(len, ours)) > 3
    assert {frozenset(items): count / 200 for items, count in ours.items()} == pytest.approx(
        dict(zip(theirs["itemsets"], theirs["support"], strict=True))
    )


def test_balanced_support_evens_out_the_labels():
    factors = balance_factors([{"poor": 0b0001, "not": 0b1110}, {"low": 0b0011, "high": 0b1100}])
    assert balanced_support(0.25, ["poor", "low"], factors) == 0.25 * (2 / 1) * (2 / 2)


def test_a_rule_that_adds_nothing_is_folded_and_one_that_does_is_kept():
    table = pd.DataFrame([(a, b, c) for a in "xy" for b in "xy" for c in "xy"] * 25, columns=list("abc"))
    levels = ((table["a"] == "x") & (table["b"] == "x")).astype(int)
    rules = {each["conditions"]: each for each in find_rules(table, levels)["rules"] if each["level"] == 1}
    a, b, c = (Condition(key, "x") for key in "abc")
    assert [rules[(a,)][name] for name in ("support", "confidence", "lift")] == [0.25, 0.5, 2]
    assert rules[a, b]["confidence"] == 1
    assert (a, c) not in rules


def test_bands_leave_out_the_unknown_and_the_few():
    figure = pd.Series([1.0] * 40 + [9.0] * 9 + [None] * 30, name="price")
    [band] = shares_by_band(figure, pd.Series([1] * 10 + [0] * 69))
    assert (band["students"], band["share"]) == (40, 0.25)


@pytest.mark.parametrize("m", [1.5, 2])
def test_fuzzy_centres_are_scikit_fuzzys(m):
    points = scale(load_iris().data)
    theirs = cmeans(points.T, 3, m, error=1e-9, maxiter=1000, seed=0)[0]
    ours = FuzzyCMeans(m=m).fit(points).cluster_centers_
    assert ours[ours[:, 0].argsort()] == pytest.approx(theirs[theirs[:, 0].argsort()], abs=1e-4)


def test_segments_are_named_by_their_centres_and_compared(rng):
    centres = np.repeat([[5, 3], [1, 3], [3, 5]], [40, 30, 20], axis=0)
    scales = pd.DataFrame(centres + rng.normal(0, 0.1, (90, 2)), columns=["interest", "pressure"])
    grant = pd.Series([4, 5] * 20 + [1, 2] * 15 + [3] * 9 + [None] * 11, dtype=float)
    found = find_segments(scales, pd.DataFrame({"grant": grant, "loan": 3.0}))
    assert [(each["students"], each["traits"][0]) for each in found["segments"]] == [
        (40, ("interest", True)),
        (30, ("interest", False)),
        (20, ("pressure", True)),
    ]
    tested, constant = found["satisfaction"]
    assert tested["cells"] == [{"students": 40, "mean": 4.5}, {"students": 30, "mean": 1.5}, None]
    assert tested["eta_squared"] == pytest.approx(1 - 0.25 / grant[:70].var(ddof=0))
    assert "p" not in constant


@pytest.mark.parametrize("odd", [0, 4])
def test_no_segment_is_under_ten(odd):
    scales = pd.DataFrame({"interest": [3.0] * 40 + [5.0] * odd, "gain": 3.0})
    assert find_segments(scales, scales[[]])["segments"] == []


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])


def test_chaos_is_spread_evenly(rng):
    assert kstest(list(islice(chaos(rng), 5000)), "uniform").statistic < 0.03


@pytest.mark.parametrize("improved", [True, False])
def test_duels_keep_to_their_budget_and_beat_chance(rng, improved):
    costs = []

    def cost(bits):
        costs.append(float(bits.sum()))
        return costs[-1]

    best = duel(cost, 60, 400, rng, improved=improved)
    assert len(costs) == 400
    assert best.sum() == min(costs) < 10  # The best of 400 random strings has about 19.


def test_the_svr_finds_a_curve_among_noise_and_repeats_by_seed(rng):
    X = rng.uniform(-2, 2, (300, 6))
    y = 100 * X[:, 0] ** 2 + rng.normal(0, 10, 300)
    model, again = (DuelistSVR(30, max_samples=150).fit(X[:200], y[:200]) for _ in range(2))
    assert model.score(X[200:], y[200:]) > 0.9
    assert model.svr_.shape_fit_[0] == 150
    assert model.predict(X).tolist() == again.predict(X).tolist()
    libsvm = model.svr_.predict(model.scaler_.transform(X)[:, model.support_])
    assert model.predict(X) == pytest.approx(libsvm * model.spread_ + model.mean_)


def test_the_forecasts_error_is_honest_and_a_hard_term_is_not_repeated(rng):
    before = pd.DataFrame(rng.normal(75, 5, (200, 4)), columns=["average", "a", "b", "c"])
    outcome = before["average"] - 6 + rng.normal(0, 3, 200)
    found = forecast_averages(before, outcome, before.assign(average=outcome))
    assert found.misses["miss"].std() > 0.95 * found.misses["naive_miss"].std()
    assert abs((found.students["forecast"] - found.students["last"]).mean()) < 1
