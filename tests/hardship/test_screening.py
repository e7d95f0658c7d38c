import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

from hardship.screening import screen
from hardship.screening.crossfit import FOLDS, lots
from hardship.settings import Settings
from hardship.vocabulary import Figure
from tests.hardship.campus import make_campus, measure, rows, with_list

SETTINGS = Settings(levels=3, list_complete=True)
NO_CARDS, FEW_MEALS, NEWCOMER = "0000", "0001", "0002"


@pytest.fixture(scope="module")
def campus():
    """The last 120 students are an intake whose list is missing."""
    students, table = make_campus(600)
    students.loc["0480":, ["entry_year", "label", "listed_level"]] = 2024, 0, 0
    students.loc[NEWCOMER, "label"] = pd.NA
    students.loc["0010":"0019", "prompted"] = True
    silent = (table["student"] == FEW_MEALS) & (table["moment"] > "2024-09-05")
    return students, measure(table[~silent & (table["student"] != NO_CARDS)])


@pytest.fixture(scope="module")
def screening(campus):
    return screen(*campus, SETTINGS)


def test_need_finds_the_listed_and_is_calibrated(campus, screening):
    listed = campus[0]["listed_level"]["0003":"0479"] > 0
    need = screening.results["need"][listed.index]
    assert roc_auc_score(listed, need) > 0.85
    for half in (need > need.median(), need <= need.median()):
        assert need[half].mean() == pytest.approx(listed[half].mean(), abs=0.04)


def test_the_report_counts_what_was_used(campus, screening):
    report = json.loads(json.dumps(screening.report, allow_nan=False))
    assert [report[key] for key in ("method", "students", "scored", "trained_on")] == ["model", 600, 598, 477]
    methods = ["combined", "logistic", "md_knn", "kmeans", "sixty_meals", "lowest_spend"]
    assert {name: each["students"] for name, each in report["agreement"].items()} == dict.fromkeys(
        methods, 467
    )
    assert {"meal_price", "meals_per_100_yuan"} & set(report["selected_features"])
    listed = campus[0]["listed_level"]["0003":"0479"] > 0
    opinion = screening.results["second_opinion"][listed.index]
    moves = {"to_hardship": (opinion > listed).sum(), "from_hardship": (opinion < listed).sum()}
    assert report["relabelled"] == moves


def test_too_little_data_means_unknown(screening):
    unknown = screening.results.loc[[NO_CARDS, FEW_MEALS]]
    assert unknown[["need", "rank", "suggested_level", "second_opinion"]].isna().all(axis=None)
    assert unknown[["flags", "evidence", "reasons"]].to_numpy().tolist() == [[[], [], []]] * 2
    assert screening.results.loc[NEWCOMER, "evidence"] == ["cards"]


def test_an_unassessed_intake_is_scored_like_the_others(screening):
    intake, others = screening.results.loc["0480":], screening.results.loc[:"0479"]
    expected = {
        "key": "2024",
        "students": 120,
        "scored": 120,
        "listed": 0,
        "assessed": False,
        "overruled": False,
    }
    assert screening.report["groups"][-1] == expected
    assert not intake["assessed"].any()
    assert 0.15 < (intake["need"] > others["need"].quantile(0.75)).mean() < 0.35


def test_reasons_are_true_and_follow_the_order(campus, screening):
    students, behaviour = campus
    for student, reasons in screening.results["reasons"].items():
        for reason in reasons:
            figure = Figure(reason["figure"])
            assert reason["value"] == behaviour.figures.loc[student, figure]
            assert reason["peers"] == screening.peers.loc[str(students.loc[student, "entry_year"]), figure]
            if figure is Figure.MEAL_PRICE:
                assert reason["raises"] == (reason["value"] < reason["peers"])
    flagged = screening.results[screening.results["flags"].map(bool)]
    assert len(flagged) > 30
    assert all(reasons[0]["raises"] for reasons in flagged["reasons"])


def test_nobodys_own_label_reaches_their_need(campus, screening):
    students, behaviour = campus
    fold = (lots(students.index, SETTINGS.seed) % FOLDS == 0) & (students.index < "0480")
    flipped = students.assign(label=students["label"].mask(fold, (students["label"] == 0).astype("Int64")))
    before, after = screening.results["need"], screen(flipped, behaviour, SETTINGS).results["need"]
    assert after[fold].equals(before[fold])
    assert (after - before)[~fold].abs().mean() > 0.05


def test_a_rerun_in_another_order_is_identical_and_reports_progress(campus, screening):
    students, behaviour = campus
    fractions = []
    again = screen(
        students[::-1], behaviour, Settings(**json.loads(json.dumps(asdict(SETTINGS)))), fractions.append
    )
    assert_frame_equal(again.results[::-1], screening.results, check_exact=True)
    assert again.report == screening.report
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert max(np.diff(fractions)) <= 0.1


def test_shuffled_labels_agree_by_chance(campus):
    students, behaviour = campus
    shuffled = with_list(students, np.random.default_rng(0).permutation(students["listed_level"]))
    agreement = screen(shuffled, behaviour, SETTINGS).report["agreement"]
    assert [each["auc"] for each in agreement.values()] == pytest.approx([0.5] * 6, abs=0.08)


def test_without_a_list_kmeans_gives_an_order_and_no_need(campus):
    students, behaviour = campus
    screening = screen(students.assign(label=pd.NA, listed_level=0), behaviour, Settings(levels=3))
    results = screening.results
    assert screening.report["method"] == "rule"
    assert results[["need", "suggested_level"]].isna().all(axis=None)
    assert sorted(results["rank"].dropna()) == list(range(1, 599))
    assert roc_auc_score(students["listed_level"]["0003":"0479"] > 0, -results["rank"]["0003":"0479"]) > 0.8
    assert results["flags"].explode().value_counts().to_dict() == {"overlooked": 30}


def test_progress_can_cancel(campus):
    def cancel(fraction):
        if fraction > 0.1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        screen(*campus, SETTINGS, cancel)


def alike(students, table):
    first = table[table["student"] == "0000"]
    return students, pd.concat([first.assign(student=student) for student in students.index])


ODD_CAMPUSES = {
    "no students": (3, lambda s, t: (s[:0], t), "none"),
    "one student": (1, lambda s, t: (s, t), "rule"),
    "three students": (3, lambda s, t: (s, t), "rule"),
    "two listed": (80, lambda s, t: (with_list(s, [1, 1] + [0] * 78), t), "rule"),
    "nobody listed": (80, lambda s, t: (with_list(s, 0), t), "rule"),
    "everyone listed": (80, lambda s, t: (with_list(s, 2), t), "rule"),
    "every listing prompted": (80, lambda s, t: (s.assign(prompted=s["label"] > 0), t), "rule"),
    "no years or colleges": (120, lambda s, t: (s.assign(entry_year=pd.NA, college=None), t), "model"),
    "everyone alike": (120, alike, "model"),
    "breakfasts only": (20, lambda s, t: (s, t[t["moment"].dt.hour == 7]), "rule"),
    "no merchants": (20, lambda s, t: (s, t.assign(merchant=None)), "none"),
    "no rows": (20, lambda s, t: (s, rows()), "none"),
    "no cards": (20, lambda s, t: (s, None), "none"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("size", "change", "method"), ODD_CAMPUSES.values(), ids=ODD_CAMPUSES)
def test_two_weeks_on_an_odd_campus_lose_nobody(size, change, method):
    students, table = change(*make_campus(size, days=14))
    screening = screen(students, None if table is None else measure(table), SETTINGS)
    assert screening.results.index.equals(students.index)
    assert json.loads(json.dumps(screening.report, allow_nan=False))["method"] == method
    assert screening.results["rank"].count() == screening.report["scored"]
    assert screening.results["need"].count() == (len(students) if method == "model" else 0)
    assert list(screening.peers.columns) == list(Figure)
