import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from hardship.screening.agreement import measure_agreement
from hardship.screening.queues import raise_flags, suggest_levels
from hardship.screening.table import NO_APPLICATION
from hardship.settings import Settings
from hardship.vocabulary import Flag


def ranked(size, **columns):
    defaults = {"college": "A", "group": "", "label": 0, "listed_level": 0, "excused": False}
    defaults |= {"suggested_level": 0, "second_opinion": False, "rank": range(1, size + 1)}
    return pd.DataFrame(defaults | NO_APPLICATION | {"pool": "cards"} | columns).set_index("rank", drop=False)


def test_levels_are_cut_where_the_lists_shares_fall():
    rank = pd.Series(range(1, 9), index=list("abcdefgh"))
    labels = pd.Series({"b": 0, "d": 3, "f": 0, "g": 1, "h": 0})
    assert suggest_levels(rank, labels, 3).tolist() == [3, 3, 1, 1, 0, 0, 0, 0]


def test_each_college_gets_its_share_of_overlooked():
    table = ranked(100, college=["A"] * 30 + [None] * 40 + ["A"] * 30)
    assert list(raise_flags(table, Settings(3))[Flag.OVERLOOKED]) == [1, 2, 3, 31, 32]


def test_small_colleges_pool_their_fractions_of_a_place():
    table = ranked(60, college=[str(number // 6) for number in range(60)])
    assert list(raise_flags(table, Settings(3))[Flag.OVERLOOKED]) == [1, 7, 13]


@pytest.mark.parametrize(("complete", "expected"), [(True, [3]), (False, [4])])
def test_who_is_never_overlooked(complete, expected):
    table = ranked(20)
    table.loc[1, "listed_level"], table.loc[2, "excused"], table.loc[3, "label"] = 1, True, 1
    assert list(raise_flags(table, Settings(3, list_complete=complete))[Flag.OVERLOOKED]) == expected


def test_the_least_needy_are_not_flagged_to_fill_a_queue():
    assert raise_flags(ranked(20, listed_level=[1] * 15 + [0] * 5), Settings(3))[Flag.OVERLOOKED].empty


@pytest.mark.parametrize(("asked", "low", "unlike"), [(False, [2, 3, 4, 1], []), (True, [2, 3], [199, 198])])
def test_the_other_flags_share_one_allowance(asked, low, unlike):
    table = ranked(
        200,
        listed_level=[2] + [1] * 199,
        suggested_level=[3] * 4 + [2] * 96 + [0] * 100,
        second_opinion=[False] * 199 + [True],
    )
    flags = raise_flags(table, Settings(3, second_look_from_cards=asked))
    assert (list(flags[Flag.LEVEL_LOW]), list(flags[Flag.SECOND_LOOK])) == (low, unlike)


def test_agreement_matches_scikit_learn_and_delongs_formula():
    random = np.random.default_rng(0)
    listed = pd.Series(random.random(200) < 0.3)
    score = (listed + random.normal(size=200)).round()
    wins = (np.sign(score[listed].to_numpy()[:, None] - score[~listed].to_numpy()) + 1) / 2
    error = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1)) ** 0.5
    auc = roc_auc_score(listed, score)
    expected = {"auc": auc, "low": auc - 1.96 * error, "high": auc + 1.96 * error, "students": 200}
    assert measure_agreement(score, listed) == pytest.approx(expected, abs=1e-5)
