"""Files are kept whole, and settled against each other when they are read."""

import random
from itertools import groupby

import pytest

from apps.accounts.refusal import Refusal
from apps.cards.holdings import holdings, latest_year
from apps.cards.models import CardFile, RowType
from apps.tables import batches, sheets
from apps.tables.services import undo
from tests.cards.exports import CLEAN, EXPECTED, HEADINGS, counted, export, figures
from tests.tables.importing import counts, reasons

KIND = "cards"
LUNCH = "S1,2024-09-03 12:00:10,消费,3.50,食堂"
ROWS = CLEAN.splitlines()[1:]
BY_CARD = export("0771,2024-09-03 12:00,消费,3.50,食堂").replace("学号", "卡号")


def test_a_row_counts_as_often_as_in_the_file_that_has_it_most(office, load):
    twice = load(export(LUNCH, LUNCH))
    load(export(LUNCH.replace(":10", ""), LUNCH.replace("食堂", "超市")))
    assert counted("merchant") == [("超市",), ("食堂",), ("食堂",)]
    undo(office, twice)
    assert counted("merchant") == [("超市",), ("食堂",)]


def test_undo_removes_the_file_and_leaves_its_repeat(office, load, django_capture_on_commit_callbacks):
    first, _second = load(export(LUNCH)), load(export(LUNCH))
    path = CardFile.objects.get(upload=first).path
    with django_capture_on_commit_callbacks(execute=True):
        undo(office, first)
    assert (path.exists(), counted("fen")) == (False, [(350,)])


def test_a_failure_while_saving_leaves_nothing(load, data_dir):
    (data_dir / "cards").touch()  # In the way of the folder.
    with pytest.raises(Refusal, match="nothing was changed"):
        load(export(LUNCH.replace("消费", "代扣")), {"type:代扣": "purchase"})
    assert (CardFile.objects.count(), RowType.objects.count()) == (0, 0)


def test_a_failure_after_the_file_is_moved_leaves_no_file(load, data_dir, monkeypatch):
    def full_disk(_descriptor):
        raise OSError

    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(Refusal, match="nothing was changed"):
        load(export(LUNCH))
    assert list((data_dir / "cards").iterdir()) == []


@pytest.mark.parametrize("seed", range(3))
def test_order_splitting_and_repeating_change_no_figure(load, seed):
    chance = random.Random(seed)
    by_time = sorted(ROWS, key=lambda row: row.split(",")[1])
    minutes = [list(rows) for _, rows in groupby(by_time, lambda row: row.split(",")[1][:16])]
    one, two, three, four = sorted(chance.sample(range(25, len(minutes) - 25, 25), 4))
    pieces = [minutes[:one], minutes[one:three], minutes[three:], minutes[two:four]]
    for piece in chance.sample(pieces, len(pieces)):
        rows = [row for minute in piece for row in minute]
        load(export(*chance.sample(rows, len(rows))))
    assert figures() == EXPECTED


def test_small_blocks_and_irregular_rows_change_no_figure_or_line(load, monkeypatch):
    monkeypatch.setattr(sheets, "BLOCK_BYTES", 2000)
    odd = ['T1,2024-09-03 12:00,消费,3.50,"two\nlines"', "", "T1,never,消费,3.50"]
    assert list(reasons(load(export(*ROWS[:200], *odd, *ROWS[200:])))) == [205]
    assert figures() == EXPECTED


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_page_breaks_in_a_long_report_change_no_figure_or_line(load, monkeypatch, ending):
    monkeypatch.setattr(batches, "SLOW_BYTES", 100)
    page_break = ["第1页", "", HEADINGS, 'T1,2024-09-03 12:00,消费,3.50,"a, b"']
    text = export(*ROWS[:200], *page_break, *ROWS[200:], "T1,never,消费,3.50,食堂")
    assert list(reasons(load(text.replace("\n", ending)))) == [202, len(ROWS) + 6]
    assert (figures(), counted("merchant", ["T1"])) == (EXPECTED, [("a, b",)])


def test_a_purchase_with_no_merchant_is_spend_but_no_meal(load):
    load(CLEAN + "0021001,2024-09-15 12:00:00,消费,10.00,\n")
    spend, meals, price = EXPECTED["0021001"]
    assert figures()["0021001"] == (spend + 10, meals, price)


def test_an_empty_merchant_column_is_pointed_out(load):
    assert "not as meals" in load(export(LUNCH.removesuffix("食堂"))).report.notes[-1]


def test_rows_attach_when_a_card_table_names_them(office, load):
    assert counts(load(BY_CARD))["Card holders not on the roster"] == 1
    assert counted(numbers=["S1"]) == []
    load("卡号,学号\n0771,S1\n", kind="card-numbers")
    moved = load("卡号,学号\n0771,S2\n", kind="card-numbers")
    assert counted("student", ["S1", "S2"]) == [("S2",)]
    undo(office, moved)
    assert counted("student", ["S1", "S2"]) == [("S1",)]


def test_a_card_that_lost_its_zeros_is_asked_about(load, asked):
    load("卡号,学号\n0771,S1\n", kind="card-numbers")
    short = BY_CARD.replace("0771", "771")
    assert asked(short) == ["card-zeros"]
    load(short, {"card-zeros": "same"})
    assert counted("student, fen", ["S1"]) == [("S1", 350)]


def test_stray_dates_do_not_move_the_year(load):
    load(CLEAN + "0021001,2000-01-01 12:00:00,消费,1.50,食堂\n0021001,2099-01-01 12:00:00,消费,1.50,食堂\n")
    assert (latest_year()[1].year, holdings().first_day.isoformat()) == (2024, "2024-09-03")
