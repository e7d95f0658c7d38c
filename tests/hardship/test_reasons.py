import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from hardship.screening import Answers, ordering, screen
from hardship.screening.answer_reasons import give_answer_reasons
from hardship.screening.sheets import tidy
from hardship.settings import Settings
from tests.hardship.campus import make_campus, make_sheets, measure, with_list

SETTINGS = Settings(levels=3, list_complete=True)


def named(results, figure):
    reasons = results["reasons"].explode().dropna()
    return reasons[reasons.str["figure"] == figure]


@pytest.fixture(scope="module")
def campus():
    """The last nine students are a year group of their own."""
    students, table = make_campus(309, days=14)
    students.loc["0300":, "entry_year"] = 2020
    return students, table


@pytest.fixture(scope="module")
def screening(campus):
    return screen(campus[0], measure(campus[1]), SETTINGS)


def test_moving_the_named_figure_moves_the_estimate(campus, screening):
    students, table = campus
    reasons = named(screening.results[:"0299"], "meal_price")
    # Every change also alters what the models learn from, which can swamp a slight reason.
    reasons = reasons[abs(reasons.str["value"] / reasons.str["peers"] - 1) > 0.15][::10]
    factor = table["student"].map(reasons.str["peers"] / reasons.str["value"]).astype(float)
    factor = factor.where(table["moment"].dt.hour.isin([12, 17])).fillna(1)
    moved = table.assign(fen=(table["fen"] * factor / 50).round() * 50)
    after = screen(students, measure(moved), SETTINGS).results["need"]
    assert set(reasons.str["raises"]) == {True, False}
    assert (after < screening.results["need"])[reasons.index].tolist() == reasons.str["raises"].tolist()


def test_a_figure_that_no_model_uses_is_no_reason_however_well_it_follows_the_order(campus, monkeypatch):
    students, table = campus
    blind, members = measure(table), ordering.card_members
    blind.figures["topup_size"] = blind.figures["meal_price"]

    def without_topups(cards):
        found = members(cards)
        for member in found.values():
            member.features["topup_size"] = 0.0
        return found

    monkeypatch.setattr(ordering, "card_members", without_topups)
    results = screen(students, blind, SETTINGS).results
    assert results["rank"].corr(blind.figures["topup_size"]) > 0.8
    assert named(results, "topup_size").empty


def test_a_year_group_of_nine_has_no_median(screening):
    assert set(screening.results["reasons"]["0300":].explode().dropna().str["peers"]) == {None}
    assert screening.peers.loc["2020"].isna().all()
    assert named(screening.results[:"0299"], "meal_price").str["peers"].notna().all()


@pytest.mark.parametrize(("applicants", "usual"), [(9, [None, None]), (10, [5.0, "yes"])])
def test_nine_applicants_have_no_usual_answer(applicants, usual):
    sheets = pd.DataFrame({"income": 5.0, "debt": "yes"}, index=list("abcdefghij")[:applicants])
    parts = pd.DataFrame({"income": 2.0, "debt": 1.0}, index=sheets.index)
    assert [each["peers"] for each in give_answer_reasons(sheets, tidy(sheets), parts)["a"]] == usual


def test_the_scores_are_the_ones_that_were_measured(campus, screening):
    scores, report = screening.scores["cards"], json.loads(json.dumps(screening.report))
    aucs = {name: roc_auc_score(campus[0]["label"][scores.index] > 0, scores[name]) for name in scores}
    assert aucs == pytest.approx({name: each["auc"] for name, each in report["agreement"].items()})
    assert report["features"][0]["feature"] in {"meal_price", "meals_per_100_yuan"}


def test_when_a_rule_wins_ranks_levels_flags_and_reasons_follow_it(campus):
    behaviour = measure(campus[1])
    spend = behaviour.figures["daily_spend"]
    students = with_list(campus[0], (spend.rank(method="min") <= 80).astype(int))
    screening = screen(students, behaviour, SETTINGS)
    results = screening.results
    assert screening.report["pools"]["cards"]["ordered_by"] == "lowest_spend"
    assert spend[results["rank"].sort_values().index].is_monotonic_increasing
    assert results["suggested_level"].tolist() == students["label"].tolist()
    assert results["rank"][results["flags"].map(bool)].between(81, 120).all()
    assert set(results["reasons"].explode().dropna().str["figure"]) == {"daily_spend"}
    assert results["need"].notna().all()


def test_when_points_win_they_order_the_applicants_and_nobody_is_lost(campus):
    students = campus[0]
    points = 10.0 * students["listed_level"][5:]
    screening = screen(
        students, None, SETTINGS, answers=Answers(make_sheets(students["listed_level"]), points)
    )
    results = screening.results
    assert screening.report["pools"]["answers"]["ordered_by"] == "points"
    assert points[results["rank"][5:].sort_values().index].is_monotonic_decreasing
    assert results["reasons"].map(bool).all()
    assert results["rank"].notna().all()


def test_levels_follow_the_answers_that_tell_them_apart(campus):
    random, students = np.random.default_rng(0), campus[0]
    sheets = pd.DataFrame(random.normal(size=(309, 2)), students.index, ["income", "debt"])
    levels = (sheets["income"] < 0) * (1 + (sheets["debt"] > 0))
    results = screen(with_list(students, levels), None, SETTINGS, answers=Answers(sheets)).results
    assert (results["suggested_level"] == levels).mean() > 0.9
