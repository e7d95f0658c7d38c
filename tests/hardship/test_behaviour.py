from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from hardship.cards import items
from hardship.cards.behaviour import measure_figures_alone
from hardship.cards.merchants import profile_merchants
from hardship.cards.spending import daily_totals, summarise_spending
from hardship.cards.tables import load_merchant_kinds
from hardship.cards.visits import visits_query
from hardship.vocabulary import Figure, MealHours
from tests.hardship.campus import COLUMNS, KINDS, connect, make_campus, measure, rows

SAMPLES = Path(__file__).parents[1] / "samples"


def spending(con, kinds, hours):
    load_merchant_kinds(con, kinds)
    return summarise_spending(con, daily_totals(visits_query(hours)))


def assert_same(first, second):
    assert_frame_equal(first.figures, second.figures, check_exact=True)
    assert_frame_equal(first.monthly, second.monthly, check_exact=True)
    assert np.array_equal(first.items.toarray(), second.items.toarray())
    assert np.array_equal(first.circles.toarray(), second.circles.toarray())


def test_the_sample_export_gives_its_figures_to_the_fen():
    table = pd.read_csv(SAMPLES / "cards/clean.csv", header=0, names=COLUMNS, dtype={"student": str})
    table["kind"] = table["kind"].map({"消费": "purchase", "退款": "refund", "充值": "topup"})
    table["fen"] = (table["fen"].abs() * 100).round()
    con = connect(table.dropna(subset="kind"))
    summary = spending(con, {name: each.kind for name, each in profile_merchants(con).items()}, MealHours())
    expected = pd.read_csv(SAMPLES / "expected-behaviour.csv", dtype={"student_id": str}, index_col=0)
    assert {number: summary[number]._asdict() for number in expected.index} == expected.to_dict("index")


@pytest.mark.parametrize(
    ("hours", "meals", "price"), [(MealHours(), 3, 7.5), (MealHours(dinner=(16, 22)), 3, 9.5)]
)
def test_what_counts_as_spend_and_as_a_meal(hours, meals, price):
    table = rows(
        ("a", "2024-09-02 07:00", "purchase", 300, "canteen"),
        ("a", "2024-09-02 12:00", "purchase", 500, "canteen"),
        ("a", "2024-09-02 12:05", "purchase", 100, "halal"),
        ("a", "2024-09-02 12:10", "purchase", 1000, None),
        ("a", "2024-09-02 18:00", "purchase", 900, "canteen"),
        ("a", "2024-09-02 20:00", "purchase", 400, "canteen"),
        ("a", "2024-09-03 12:00", "purchase", 700, "canteen"),
        ("a", "2024-09-03 12:01", "refund", 700, "canteen"),
        ("a", "2024-09-03 13:00", "purchase", 2000, "clinic"),
        ("a", "2024-09-03 13:00", "topup", 10000, "canteen"),
        ("a", "2024-09-03 13:00", "subsidy", 5000, "canteen"),
    )
    summary = spending(connect(table), KINDS, hours)
    assert summary["a"]._asdict() == {"spend": 52, "meals": meals, "meal_price": price}


def test_figures_of_a_worked_example():
    behaviour = measure(
        rows(
            ("a", "2024-09-06 07:00", "purchase", 200, "canteen"),
            ("a", "2024-09-06 12:00", "purchase", 600, "canteen"),
            ("a", "2024-09-06 15:00", "topup", 5000, None),
            ("a", "2024-09-07 08:00", "purchase", 400, "canteen"),
            ("a", "2024-09-07 18:00", "purchase", 800, "canteen"),
            ("a", "2024-09-08 15:00", "purchase", 1000, "shop"),
        )
    )
    expected = {
        Figure.MEAL_PRICE: 7,
        Figure.BREAKFAST_PRICE: 3,
        Figure.MEALS_PER_MONTH: 40,
        Figure.DAILY_SPEND: 10,
        Figure.SHOP_SPEND: 100,
        Figure.WEEKEND_SHARE: 0.5,
        Figure.VACATION_SHARE: np.nan,
        Figure.TOPUP_SIZE: 50,
        "meals_per_100_yuan": 20,
        "first_meal_hour": 7.5,
        "breakfast_entropy": 1,
        "dining_entropy": 2,
        "shopping_entropy": 0,
        "library_entropy": np.nan,
    }
    assert set(Figure) <= set(expected)
    assert behaviour.figures.loc["a", list(expected)].to_dict() == pytest.approx(expected, nan_ok=True)
    assert behaviour.monthly.to_numpy().tolist() == [["a", pd.Timestamp("2024-09-01"), 30, 4, 7]]


def test_quiet_days_are_vacation_and_leave_term_rates_alone():
    lunches = [(who, f"2024-07-{day:02} 12:00") for who in "abcde" for day in range(1, 11)]
    lunches += [("a", f"2024-07-{day} 12:00") for day in range(11, 15)] + [("b", "2024-07-14 12:00")]
    figures = measure(rows(*[(*lunch, "purchase", 500, "canteen") for lunch in lunches])).figures
    assert figures[Figure.VACATION_SHARE].tolist() == [1, 0.25, 0, 0, 0]
    assert set(figures[Figure.MEALS_PER_MONTH]) == {30}


def test_row_order_and_threads_change_nothing():
    _, table = make_campus(60)
    assert_same(measure(table), measure(table.sample(frac=1, random_state=0), threads=4))


def test_health_spending_and_subsidies_change_nothing():
    _, table = make_campus(60)
    some = table.iloc[::5].assign(moment=lambda each: each["moment"] + pd.Timedelta(days=20))
    extra = [some.assign(merchant="clinic"), some.assign(kind="subsidy")]
    assert_same(measure(table), measure(pd.concat([table, *extra])))


def test_a_halal_canteen_counts_as_meals_and_leaves_no_trace_in_items():
    students, table = make_campus(60)
    moved = table["student"].isin(students.index[:20]) & (table["merchant"] == "canteen")
    behaviour = measure(table.assign(merchant=table["merchant"].mask(moved, "halal")))
    assert_frame_equal(behaviour.figures, measure(table).figures)
    assert (behaviour.items.sum(axis=1) > 0).tolist() == [False] * 20 + [True] * 40


def test_figures_alone_are_those_of_the_whole_behaviour():
    _, table = make_campus(20)
    assert_frame_equal(measure_figures_alone(connect(table), KINDS, MealHours()), measure(table).figures)


def test_items_are_counted_across_batches_with_the_most_widely_bought_first(monkeypatch):
    monkeypatch.setattr(items, "BATCH_ROWS", 7)
    # Each is a merchant, a price, how many students buy it, and how often.
    menu = [("shop", 500, 10, 1), ("canteen", 10**10, 10, 2), ("canteen", 500, 12, 3), ("shop", 100, 9, 4)]
    table = rows(
        *(
            (f"{student:02}", f"2024-09-0{2 + day} 12:00", "purchase", fen, merchant)
            for merchant, fen, buyers, times in menu
            for day in range(times)
            for student in range(buyers)
        )
    )
    assert measure(table).items.toarray().tolist() == [[3, 2, 1]] * 10 + [[3, 0, 0]] * 2


def test_no_rows_give_empty_tables():
    assert profile_merchants(connect(rows())) == {}
    assert spending(connect(rows()), {}, MealHours()) == {}
    assert measure(rows()).figures[list(Figure)].empty
