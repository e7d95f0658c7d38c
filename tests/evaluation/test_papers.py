import numpy as np
import pandas as pd
import pytest

from hardship.evaluation import hu
from hardship.evaluation.hu import compare_classifiers
from hardship.evaluation.ma import before_and_after, with_grades

STUDENTS = pd.Index([f"S{number:03}" for number in range(300)])


@pytest.fixture
def habits():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)), STUDENTS, ["price", "meals"])


@pytest.fixture
def lottery():
    return pd.Series(np.random.default_rng(1).random(300) < 0.5, STUDENTS)


def matched(table):
    return {row["method"]: row["share"] for row in table["rows"]}


def test_hus_classifiers_find_a_signal_and_are_tested_on_unseen_sheets(habits, lottery, monkeypatch):
    monkeypatch.setattr(hu, "DRAWS", 4)
    learnt = matched(compare_classifiers(habits, (habits["price"] < 0).astype(int), 0))
    assert learnt.pop("commonest") < 0.6
    assert set(learnt) == {"logistic", "svm", "naive_bayes", "tree", "fm", "ffm"}
    assert min(learnt.values()) > 0.9
    assert max(matched(compare_classifiers(habits, lottery.astype(int), 0)).values()) < 0.58


def test_relabelling_looks_perfect_even_where_the_list_is_a_lottery(habits, lottery):
    for row in before_and_after(habits, lottery, habits["price"] < 0, 0)["rows"]:
        assert row["after"]["share"] > 0.9
        assert max(row["before"]["share"], row["against_list"]["share"]) < 0.6


def test_grades_are_measured_on_the_students_who_have_them(habits, lottery):
    grades = pd.DataFrame({"grade": lottery[:200] + habits["meals"][:200].to_numpy()[::-1] / 3})
    found = with_grades(habits, grades, lottery, 0)
    aucs = {row["feature"]: row["auc"] for row in found["rows"]}
    assert found["students"] == 200
    assert aucs["cards"] < 0.6 < 0.9 < aucs["cards_and_grades"]


def test_a_short_list_gives_no_table(habits):
    few = pd.Series(np.arange(300) < 5, STUDENTS)
    assert compare_classifiers(habits, few.astype(int), 0) is None
    assert before_and_after(habits, few, habits["price"] < 0, 0) is None
    assert with_grades(habits, habits.add_prefix("grade_"), few, 0) is None
