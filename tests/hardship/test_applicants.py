import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

from hardship.screening import Answers, screen
from hardship.screening.crossfit import FOLDS, lots
from hardship.settings import Settings
from tests.hardship.campus import make_campus, make_sheets, measure

COMPLETE, OPEN = Settings(levels=3, list_complete=True), Settings(levels=3)


def auc(levels, score):
    return roc_auc_score(levels[score.index] > 0, score)


def flagged(results, flag):
    return results.index[[flag in flags for flags in results["flags"]]]


def applications(levels, seed=0):
    """About 30% apply, and most of them are listed."""
    applied = np.random.default_rng(seed).random(len(levels)) < np.where(levels > 0, 0.7, 0.13)
    sheets = make_sheets(levels[applied], seed + 1)
    return Answers(sheets, -sheets["income"].dropna())


@pytest.fixture(scope="module")
def campus():
    """Every tenth student declined card analysis. The last 150 are the newest intake."""
    students, table = make_campus(750, days=21)
    students.loc["0600":, "entry_year"] = 2024
    return students, table[~table["student"].str.endswith("0")]


@pytest.fixture(scope="module")
def autumn(campus):
    students, table = campus
    return students, measure(table), applications(students["listed_level"])


@pytest.fixture(scope="module")
def screening(autumn):
    students, behaviour, answers = autumn
    return screen(students, behaviour, COMPLETE, answers=answers)


def test_applicants_are_ranked_calibrated_and_measured_apart(autumn, screening):
    students, _, answers = autumn
    results, pools = screening.results, json.loads(json.dumps(screening.report, allow_nan=False))["pools"]
    applicants, listed = results.loc[answers.sheets.index], students["listed_level"][answers.sheets.index] > 0
    assert 0.25 < len(applicants) / len(students) < 0.35
    assert set(applicants["pool"]) == {"answers"}
    for pool, rows in results.groupby("pool"):
        assert sorted(rows["rank"]) == list(range(1, pools[pool]["students"] + 1))
        assert pools[pool]["agreement"]["combined"]["auc"] == pytest.approx(
            auc(students["label"], rows["need"])
        )
    assert applicants["need"].mean() == pytest.approx(listed.mean(), abs=0.03)
    agreement = {name: each["auc"] for name, each in pools["answers"]["agreement"].items()}
    assert agreement["combined"] > agreement["answers_only"] > agreement["points"] > 0.8
    assert {each["question"] for each in pools["answers"]["questions"][:3]} == {"income", "debt", "troubles"}
    others = sum(len(flagged(results, flag)) for flag in ("level_low", "second_look", "check_answers"))
    assert others == round(0.02 * results["rank"].count())


def test_not_applying_lowers_nobodys_estimate(autumn, screening):
    students, behaviour, answers = autumn
    by_cards, applicants = screen(students, behaviour, COMPLETE).results, answers.sheets.index
    same = ["need", "suggested_level", "evidence", "reasons"]
    assert_frame_equal(screening.results[same].drop(applicants), by_cards[same].drop(applicants))
    assert_frame_equal(
        screening.without_answers.drop(columns="rank"), by_cards.drop(columns="rank").loc[applicants]
    )
    others = screening.results["need"].drop(applicants)
    stand_ins = screening.without_answers.dropna(subset="need")
    assert stand_ins["rank"].tolist() == [1 + (others > need).sum() for need in stand_ins["need"]]


def test_declining_cards_costs_an_applicant_nothing(autumn, screening):
    students, _, answers = autumn
    alone = screen(students, None, COMPLETE, answers=answers).results.loc[answers.sheets.index]
    assert_frame_equal(screening.without_cards, alone)
    declined, results = alone.index.str.endswith("0"), screening.results.loc[alone.index]
    assert results["need"][declined].equals(alone["need"][declined])
    assert results["evidence"].map(len).tolist() == np.where(declined, 1, 2).tolist()
    assert alone["need"].mean() == pytest.approx(results["need"].mean(), abs=0.015)


def test_reasons_quote_the_sheet_and_the_estimate_follows_them(autumn, screening):
    students, _, answers = autumn
    sheets, before = answers.sheets, screening.without_cards
    reasons = [(student, each) for student, given in before["reasons"].items() for each in given]
    assert all(each["value"] == sheets.loc[student, each["question"]] for student, each in reasons)
    peers = {each["question"]: each["peers"] for _, each in json.loads(json.dumps(reasons, allow_nan=False))}
    assert (peers["income"], peers["debt"]) == (sheets["income"].median(), sheets["debt"].mode()[0])

    blanked, firsts = sheets.copy(), before["reasons"][::20].str[0]
    for student, reason in firsts.items():
        blanked.loc[student, reason["question"]] = None
    after = screen(students, None, COMPLETE, answers=Answers(blanked)).results
    fell = after["need"][firsts.index] < before["need"][firsts.index]
    assert fell.tolist() == [reason["raises"] for reason in firsts]


def flip(levels, students):
    return levels.mask(levels.index.isin(students), (levels == 0).astype(levels.dtype))


def first_fold(students):
    return students[lots(students, 0) % FOLDS == 0]


def test_nobodys_own_label_reaches_their_need(autumn, screening):
    students, behaviour, answers = autumn
    fold = first_fold(students.index)
    levels = flip(students["label"], fold)
    after = screen(students.assign(label=levels, listed_level=levels), behaviour, COMPLETE, answers=answers)
    assert after.results["need"][fold].equals(screening.results["need"][fold])
    moved = (after.results["need"] - screening.results["need"])[answers.sheets.index.difference(fold)]
    assert moved.abs().mean() > 0.03


def test_shuffled_labels_agree_by_chance(campus):
    students, table = campus
    levels = np.random.default_rng(0).permutation(students["listed_level"])
    answers = Answers(make_sheets(students["listed_level"]))
    report = screen(
        students.assign(label=levels, listed_level=levels), measure(table), COMPLETE, answers=answers
    ).report
    aucs = [each["auc"] for each in report["pools"]["answers"]["agreement"].values()]
    assert aucs == pytest.approx([0.5] * 4, abs=0.07)


@pytest.fixture(scope="module")
def september(campus):
    """Last year's list, none yet for this year, and two weeks of the new intake's cards."""
    students, table = campus
    new = students.index >= "0600"
    table = table[(table["student"] < "0600") | (table["moment"] >= "2024-09-09")]
    return students.assign(label=students["label"].mask(new), listed_level=0), measure(table)


def assert_ready_for_the_committee(screening, levels, answers, taught_by):
    results, applicants = screening.results, answers.sheets.index
    assert screening.report["pools"]["answers"]["taught_by"] == taught_by
    assert results.loc[applicants, ["need", "suggested_level"]].notna().all(axis=None)
    for _, intake in results["0600":].groupby("pool"):
        assert auc(levels, intake["need"]) > 0.8
    needs = results["need"][applicants]
    assert needs["0600":].mean() == pytest.approx(needs[:"0599"].mean(), abs=0.1)
    overlooked = flagged(results, "overlooked")
    assert len(overlooked) > 20
    assert overlooked.intersection(applicants).empty


def test_a_first_september_learns_from_returning_applicants(autumn, september):
    answers = replace(autumn[2], earlier=pd.DataFrame())
    screening = screen(*september, OPEN, answers=answers)
    assert_ready_for_the_committee(screening, autumn[0]["label"], answers, "earlier_list")
    pool = screening.report["pools"]["answers"]
    assert pool["trained_on"] + pool["set_aside"] == len(answers.sheets[:"0599"])


def test_a_second_september_learns_from_last_years_sheets_but_never_ones_own(autumn, september):
    students, behaviour = september
    levels = autumn[0]["listed_level"]
    then = levels.rename(lambda student: student if student < "0600" else f"left {student}")
    earlier = applications(then, seed=5).sheets.drop(columns="other_0").assign(retired=1.0, other_1=2.0)
    answers = replace(autumn[2], earlier=earlier, earlier_labels=then[earlier.index])
    screening = screen(students, behaviour, OPEN, answers=answers)
    assert_ready_for_the_committee(screening, levels, answers, "earlier_round")
    pool = screening.report["pools"]["answers"]
    assert pool["trained_on"] + pool["set_aside"] == len(earlier)

    fold = first_fold(students.index[:600])
    students = students.assign(label=flip(students["label"], fold))
    answers = replace(answers, earlier_labels=flip(answers.earlier_labels, fold))
    before, after = (
        screening.results["need"],
        screen(students, behaviour, OPEN, answers=answers).results["need"],
    )
    assert after[fold].equals(before[fold])
    assert (after - before)[answers.sheets.index.difference(fold)].abs().mean() > 0.03


def test_without_a_list_points_order_the_applicants(autumn):
    students, behaviour, answers = autumn
    screening = screen(students.assign(label=pd.NA, listed_level=0), behaviour, OPEN, answers=answers)
    applicants = screening.results[screening.results["pool"] == "answers"].sort_values("rank")
    assert screening.report["pools"]["answers"]["method"] == "rule"
    assert applicants["points"].tolist() == sorted(answers.points, reverse=True)
    assert screening.results[["need", "suggested_level"]].isna().all(axis=None)


def test_where_every_applicant_is_listed_points_suggest_the_levels(autumn):
    students = autumn[0]
    levels = students["listed_level"][students["listed_level"] > 0]
    results = screen(students, None, COMPLETE, answers=Answers(make_sheets(levels), 10.0 * levels)).results
    assert results["suggested_level"].dropna().to_dict() == levels.to_dict()
    assert results["need"].isna().all()
