"""Daily summaries save reading old exports again, and never outlive or misstate their source."""

import resource
from datetime import date

import duckdb
import pyarrow.parquet as pq
import pytest

from apps.campus.models import Student
from apps.campus.students import account_for, set_card_consent
from apps.cards import credits, summaries
from apps.cards.behaviour import figures_of
from apps.cards.models import CardFile, Merchant
from apps.cards.services import classify_types, correct_merchant
from apps.cards.spending import spending_of
from apps.cards.store import ALL_DATES
from apps.portal.backup.files import kept_in
from apps.tables.services import undo
from hardship.cards.tables import load_table
from hardship.vocabulary import MealHours
from tests.cards.exports import export, figures

KIND = "cards"
BOTH = ["S1", "S2"]


def lunches(*days, merchant="食堂"):
    return export(*(f"{who},2024-09-{day:02} 12:00,消费,{day}.00,{merchant}" for who in BOTH for day in days))


@pytest.fixture
def kept(data_dir):
    return lambda: {path.name for path in data_dir.glob("summaries/*")}


def test_a_new_export_is_added_without_reading_the_days_before_it(load):
    load(lunches(1, 2, 3))
    assert figures(BOTH)["S1"] == (6, 3, 2)
    CardFile.objects.get().path.write_bytes(b"unreadable")
    load(lunches(4, 5))
    assert figures(BOTH)["S1"] == (15, 5, 3)
    assert Merchant.objects.values_list("sales", "customers", "typical_fen").get() == (10, 2, 300)


def test_an_overlap_leaves_the_earlier_summaries_in_use_and_counts_once(load, kept):
    load(lunches(1, 2, 3))
    figures(BOTH)
    before = kept()
    load(lunches(3, 4))
    assert figures(BOTH)["S1"] == (10, 4, 2.5)
    assert Merchant.objects.get().sales == 8
    assert before < kept()


def test_exports_of_the_term_so_far_settle_each_shared_day_once(load, data_dir):
    for last in (1, 2, 3, 4):
        load(lunches(*range(1, last + 1)))
    assert figures(BOTH)["S1"] == (10, 4, 2.5)
    assert sorted(pq.read_metadata(path).num_rows for path in data_dir.glob("*/*.spending.*")) == [2, 2, 2, 8]


def test_a_month_of_daily_exports_has_one_summary(load, kept):
    load(lunches(1, 2, 20) + "S1,2024-10-01 12:00,消费,100.00,食堂\n")
    for day in range(2, 15):
        load(lunches(day))
    assert figures(BOTH)["S1"] == (225, 16, 14.06)
    assert Merchant.objects.get().sales == 31
    assert len([name for name in kept() if "spending" in name]) == 2


def test_a_credit_outdates_only_the_summaries_from_its_day_on(load, kept, monkeypatch):
    paid = []
    monkeypatch.setattr(credits, "_sources", [lambda: paid])
    load(lunches(1, 2))
    figures(BOTH)
    before = kept()
    load(lunches(3, 4) + "S1,2024-09-04 15:00,退款,1.50,\n")
    assert figures(BOTH)["S1"].spend == 8.5
    paid.append(("S2", date(2024, 9, 3), 150))
    assert figures(BOTH)["S1"].spend == 8.5
    paid.append(("S1", date(2024, 9, 4), 150))
    assert figures(BOTH)["S1"].spend == 10
    assert before < kept()


def test_others_cards_and_credits_are_left_out_before_duckdb_sees_them(load, monkeypatch):
    """Letting it try each of them against the roster takes time in the square of the students."""
    monkeypatch.setattr(credits, "_sources", [lambda: [("S9", date(2024, 9, 1), 100)]])
    load("卡号,学号\nS1,S2\nC1,S2\nC2,S9\n", kind="card-numbers")
    load(lunches(1).replace("学号", "卡号"))
    assert figures(["S2"]) == {"S2": (2, 1, 2)}
    with duckdb.connect() as con, pytest.raises(duckdb.ConversionException):
        load_table(con, "strict", {"student": "ENUM('S1')"}, [("S9",)])


def test_a_merchant_with_refunds_alone_has_its_kind(load):
    load(lunches(1) + "S1,2024-09-01 15:00,退款,90.00,校医院\n")
    assert figures_of(BOTH, ALL_DATES, MealHours())["daily_spend"].tolist() == [1, 1]
    assert Merchant.objects.values_list("sales", "customers").get(inferred_kind="health") == (0, 0)


@pytest.mark.parametrize("size", [0, 4, 100])
def test_a_summary_that_was_cut_short_is_made_again(load, data_dir, size):
    load(lunches(1, 2))
    before = figures(BOTH)
    [path] = data_dir.glob("*/*.spending.*")
    path.write_bytes(path.read_bytes()[:size])
    assert figures(BOTH) == before
    assert pq.read_metadata(path).num_rows == 4


def test_a_full_disk_is_reported_as_such_and_leaves_nothing(load, kept, data_dir):
    load(lunches(1, 2))
    figures(["S2"])
    before, limits = kept(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        with pytest.raises(OSError, match="File too large"):
            figures(BOTH)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (kept(), list(data_dir.glob("tmp/*"))) == (before, [])
    assert figures(BOTH)["S1"] == (3, 2, 1.5)


def test_one_summary_serves_any_dates(load, kept):
    load(lunches(1, 2, 3))
    figures(BOTH)
    before = kept()
    assert spending_of(BOTH, (date(2024, 9, 2), date(2024, 9, 3)), MealHours())["S1"] == (5, 2, 2.5)
    assert spending_of(BOTH, (date(2025, 1, 1), date(2025, 1, 2)), MealHours()) == {}
    assert kept() == before


def test_whatever_changes_the_figures_is_seen_at_once(office, load, kept):
    load(lunches(1, 2, merchant="7号"))
    assert figures(BOTH)["S1"] == (3, 0, None)
    correct_merchant(office, Merchant.objects.get(), "meals")
    assert figures(BOTH)["S1"] == (3, 2, 1.5)
    assert spending_of(BOTH, (date.min, date.max), MealHours(lunch=(13, 15)))["S1"] == (3, 0, None)
    assert set(figures(["S2"])) == {"S2"}
    assert len(kept()) == 2
    classify_types(office, {"消费": "refund"})
    assert figures(BOTH)["S1"] == (-3, 0, None)


def test_a_card_table_moves_rows_that_were_already_summarised(load):
    load(lunches(1).replace("学号", "卡号"))
    assert set(figures(BOTH)) == set(BOTH)
    load("卡号,学号\nS1,S2\n", kind="card-numbers")
    assert figures(BOTH) == {"S2": (2, 1, 2)}


def test_undoing_a_card_table_deletes_the_summaries(office, load, kept, django_capture_on_commit_callbacks):
    load(lunches(1).replace("学号", "卡号"))
    upload = load("卡号,学号\nS1,S2\n", kind="card-numbers")
    figures(BOTH)
    with django_capture_on_commit_callbacks(execute=True):
        undo(office, upload)
    assert kept() == set()


def test_a_summary_names_no_student_who_has_no_row_in_it(load, data_dir):
    """An erasure leaves the summaries of the files in which the student has none."""
    load(lunches(1))
    figures([*BOTH, "ABSENT"])
    [path] = data_dir.glob("*/*.spending.*")
    assert b"ABSENT" not in path.read_bytes()


def test_undo_deletes_the_summaries(office, load, kept, django_capture_on_commit_callbacks):
    upload = load(lunches(1))
    figures(BOTH)
    assert kept()
    with django_capture_on_commit_callbacks(execute=True):
        undo(office, upload)
    assert (kept(), figures(BOTH)) == (set(), {})


def test_a_withdrawal_deletes_the_summaries(office, load, kept, django_capture_on_commit_callbacks):
    account = account_for(office, Student.objects.create(number="S1"))
    load(lunches(1))
    figures(BOTH)
    with django_capture_on_commit_callbacks(execute=True):
        set_card_consent(account, declined=True)
    assert kept() == set()
    assert set(figures(BOTH)) == {"S2"}


def test_a_summary_that_a_withdrawal_overtakes_is_not_kept(load, kept, monkeypatch):
    load(lunches(1))
    figures(["S2"])
    shelve = summaries._shelve

    def withdraw_first(*arguments):
        Student.objects.create(number="S1", declined_cards=True)
        shelve(*arguments)

    monkeypatch.setattr(summaries, "_shelve", withdraw_first)
    figures(BOTH)
    assert kept() == set()


def test_summaries_are_in_no_backup(load, kept, data_dir):
    load(lunches(1))
    figures(BOTH)
    assert kept()
    assert not any("summaries" in name for name in kept_in(data_dir))
