import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact
from sklearn.metrics import roc_auc_score

from hardship.evaluation.charts import calibration, relabelling
from hardship.evaluation.fairness import mark_gaps, rates_by
from hardship.evaluation.methods import at_quota, by_chance, lead_over_rule
from hardship.evaluation.shares import clearly_above, share_of


@pytest.mark.parametrize(("count", "total"), [(0, 10), (3, 17), (40, 40), (517, 1915)])
def test_an_interval_is_wilsons(count, total):
    found, expected = share_of(count, total), binomtest(count, total).proportion_ci(method="wilson")
    assert (found["low"], found["high"]) == pytest.approx(expected)


def test_a_share_is_clearly_above_another_only_with_enough_students():
    assert clearly_above(share_of(56, 70), share_of(48, 80))
    assert not clearly_above(share_of(8, 10), share_of(6, 10))


def test_misses_are_counted_at_the_committees_quota_and_ties_share_the_last_places():
    listed = pd.Series([True, False, True, False, True, False, False, False])
    plain = at_quota(pd.Series([8, 7, 6, 5, 4, 3, 2, 1]), listed)
    assert (plain["missed"]["share"], plain["included"]["share"]) == (1 / 3, 1 / 5)
    # Two places are left for four, of whom two are listed.
    assert at_quota(pd.Series([9, 5, 5, 5, 5, 1, 1, 1]), listed)["missed"]["share"] == 1 / 3
    chance = by_chance(listed)
    assert (chance["missed"]["share"], chance["included"]["share"]) == pytest.approx((5 / 8, 3 / 8))


def test_the_lead_is_over_the_best_rule_and_its_interval_matches_a_paired_bootstrap():
    random = np.random.default_rng(0)
    listed = random.random(600) < 0.3
    rule = listed + random.normal(size=600)
    model = rule + 0.3 * listed + 0.5 * random.normal(size=600)
    scores = pd.DataFrame({"combined": model, "sixty_meals": rule, "lowest_spend": random.random(600)})

    def lead(rows):
        return roc_auc_score(listed[rows], model[rows]) - roc_auc_score(listed[rows], rule[rows])

    found = lead_over_rule(scores, pd.Series(listed))
    assert (found["rule"], found["lead"]) == ("sixty_meals", pytest.approx(lead(slice(None))))
    spread = np.std([lead(random.choice(600, 600)) for _ in range(150)])
    assert found["high"] - found["lead"] == pytest.approx(1.96 * spread, rel=0.2)


def rates(**groups):
    """Each group is (students with the outcome, students). "unknown" is no group."""
    rows = [(name, place < count) for name, (count, size) in groups.items() for place in range(size)]
    table = pd.DataFrame(rows).replace({"unknown": None})
    return rates_by(table[0], table[1])


@pytest.mark.parametrize(
    ("sizes", "shown"),
    [
        ({"a": 50, "b": 20}, {"a", "b"}),
        ({"a": 50, "b": 20, "c": 3}, {"a"}),
        ({"a": 50, "b": 20, "c": 4, "d": 4}, {"a"}),
        ({"a": 50, "b": 20, "c": 6, "d": 6}, {"a", "b"}),
        ({"a": 50, "b": 20, "unknown": 1}, {"a"}),
        ({"a": 50, "b": 2}, set()),
        ({"a": 5}, set()),
        ({"unknown": 30}, set()),
    ],
)
def test_no_small_group_is_shown_or_left_to_subtraction(sizes, shown):
    found = rates(**{name: (1, size) for name, size in sizes.items()})
    assert {name for name, rate in found.items() if rate} == shown


def test_a_gap_must_survive_the_number_of_tests():
    assert 0.005 < fisher_exact([[35, 65], [20, 80]]).pvalue < 0.05
    alone, among_many, wide = (rates(a=(count, 100), b=(20, 100)) for count in (35, 35, 60))
    mark_gaps([alone])
    mark_gaps([among_many, wide, rates(**{str(each): (20, 100) for each in range(20)})])
    assert [table["a"]["gap"] for table in (alone, among_many, wide)] == [True, False, True]
    assert (wide["a"]["others"], wide["b"]["gap"]) == (0.2, False)


def test_a_gap_says_nothing_of_withheld_groups_and_equal_groups_have_none():
    found, nobody = rates(a=(60, 100), b=(20, 100), c=(6, 6), d=(6, 6)), rates(a=(0, 50), b=(0, 50))
    mark_gaps([found, nobody])
    assert found["a"]["others"] == 0.2
    assert not any(rate["gap"] for rate in nobody.values())


def test_calibration_tells_true_chances_from_low_ones():
    random = np.random.default_rng(0)
    need = pd.Series(random.random(5000))
    listed = pd.Series(random.random(5000)) < need
    assert calibration(need, listed)["error"] < 0.03
    assert calibration(need / 2, listed)["error"] == pytest.approx(0.25, abs=0.02)
    assert [each["students"] for each in calibration(need, listed[:60])["bins"]] == [30, 30]
    assert calibration(need, listed[:40]) is None


def test_no_point_of_the_relabelling_plot_is_one_student():
    random = np.random.default_rng(0)
    price, meals = pd.Series(random.uniform(4, 12, 900)), pd.Series(random.uniform(20, 90, 900))
    listed = (price < 5) | (price.index == price.idxmax())
    points = relabelling(listed, price < 7, price, meals)
    assert min(point["students"] for point in points) >= 10
    assert {point["move"] for point in points} == {"listed", "unlisted", "to_hardship"}
    assert all(5 <= point["x"] <= 7 for point in points if point["move"] == "to_hardship")
