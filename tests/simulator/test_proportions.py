"""The simulated campus against figures measured on a real one."""

from datetime import date
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from apps.portal.simulator import write_campus
from apps.portal.simulator.academic_year import Calendar

LAST_DAY = date(2025, 8, 31)
STUDENTS = 1000


@pytest.fixture(scope="module")
def year(tmp_path_factory):
    files = write_campus(tmp_path_factory.mktemp("campus"), STUDENTS, 365, LAST_DAY)
    roster = pd.read_csv(files.roster)["学号"]
    levels = pd.read_csv(files.committee).set_index("学号")["认定等级"]
    rows = pd.read_csv(files.cards, engine="pyarrow")
    rows.columns = ["student", "time", "type", "merchant", "category", "yuan", "balance"]
    rows = rows[rows["student"].str.isdigit()].astype({"student": int})
    calendar = Calendar(LAST_DAY, 365)
    term = pd.DatetimeIndex(calendar.dates[:365])[calendar.in_term[:365]]
    rows["day"] = rows["time"].dt.normalize()
    rows["in_term"] = rows["day"].isin(term)

    purchases = rows[rows["type"] == "POS消费"]
    is_meal = (purchases["category"] == "食堂") | (purchases["merchant"] == "北区服务点")
    swipes = purchases[is_meal].assign(meal=lambda each: np.digitize(each["time"].dt.hour, [10, 15]))
    meals = swipes.groupby(["student", "day", "in_term", "meal"])["yuan"].agg(["sum", "size"]).reset_index()
    in_term, in_vacation = (
        purchases[purchases["in_term"] == each].groupby("student") for each in (True, False)
    )
    students = (
        pd.DataFrame(
            {
                "price": meals[meals["meal"] > 0].groupby("student")["sum"].mean(),
                "meals": meals[meals["in_term"]].groupby("student").size() / len(term),
                "vacation": in_vacation["day"].nunique(),
                "spend": purchases.groupby("student")["yuan"].sum(),
                "shops": purchases[purchases["category"] == "超市"].groupby("student")["yuan"].mean(),
                "presence": in_term["day"].nunique() / len(term),
                "purchases": in_term.size() / in_term["day"].nunique(),
                "daily": in_term["yuan"].sum() / in_term["day"].nunique(),
            }
        )
        .reindex(roster)
        .fillna({"vacation": 0})
    )
    listed = students.index.isin(levels.index)
    return SimpleNamespace(
        term=term, levels=levels, rows=rows, purchases=purchases, is_meal=is_meal, meals=meals,
        students=students, listed=listed,
    )  # fmt: skip


def test_the_committee_lists_the_usual_shares(year):
    shares = year.levels.value_counts() / STUDENTS
    assert shares[["一般困难", "困难", "特别困难"]].tolist() == pytest.approx([0.13, 0.08, 0.06], abs=0.01)


def test_the_median_students_term_day(year):
    median = year.students.median()
    assert len(year.term) == 275
    assert median["presence"] == pytest.approx(0.95, abs=0.02)
    assert median[["purchases", "daily", "meals"]].tolist() == pytest.approx([4.8, 17.6, 1.6], rel=0.12)


def test_meals(year):
    breakfast = year.meals["meal"] == 0
    assert (year.meals["size"] > 1).mean() == pytest.approx(0.46, abs=0.02)
    assert year.meals["sum"][breakfast].median() == pytest.approx(3.2, rel=0.08)
    deciles = year.meals["sum"][~breakfast].quantile([0.1, 0.5, 0.9])
    assert deciles.tolist() == pytest.approx([3.7, 7.0, 13.6], rel=0.08)
    assert np.log(year.students["price"]).std() == pytest.approx(0.23, abs=0.03)


def test_what_else_is_on_a_card(year):
    shares = year.purchases["category"][~year.is_meal].value_counts() / len(year.purchases)
    assert 1 - year.is_meal.mean() == pytest.approx(0.37, abs=0.03)
    assert shares[["开水", "淋浴", "超市"]].tolist() == pytest.approx([0.12, 0.11, 0.07], abs=0.015)
    topups = year.rows["yuan"][year.rows["type"].isin(["卡充值", "圈存转账"])]
    assert len(topups) / len(year.rows) == pytest.approx(0.026, abs=0.004)
    assert (topups == 100).mean() == pytest.approx(0.5, abs=0.03)
    assert year.rows["balance"].min() >= 0


@pytest.mark.parametrize(
    ("figure", "listed", "others", "tolerance"),
    [
        ("price", 7.39, 8.63, 0.06),
        ("meals", 1.71, 1.45, 0.08),
        ("vacation", 20, 12, 0.2),
        ("spend", 4350, 4495, 0.08),
    ],
)
def test_listed_students_differ_as_real_ones_do(year, figure, listed, others, tolerance):
    medians = year.students[figure].groupby(year.listed).median()
    assert [medians[True], medians[False]] == pytest.approx([listed, others], rel=tolerance)


def test_hardship_is_no_easier_to_see_than_on_a_real_campus(year):
    features = np.log1p(year.students.fillna(year.students.median()))
    model = make_pipeline(StandardScaler(), LogisticRegression())
    scores = cross_val_predict(model, features, year.listed, method="decision_function")
    assert 0.65 < roc_auc_score(year.listed, scores) < 0.75
