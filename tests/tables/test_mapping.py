import pytest

from apps.accounts.refusal import Refusal
from apps.cards.numbers import card_owners
from apps.tables.services import undo
from tests.tables.importing import run_import

KIND = "card-numbers"


@pytest.mark.parametrize("headings", ["Card_No,Student ID", "卡号（必填）,*学 号", "ＣＡＲＤＮＯ,XH"])
def test_headings_are_guessed_whatever_their_case_width_and_spacing(load, headings):
    load(f"{headings}\n7,S1\n")
    assert card_owners() == {"7": "S1"}


@pytest.mark.parametrize("table", ["卡号,谁\n7,S1\n", "卡号,学号,学号\n7,S1,S2\n"])
def test_a_missing_or_doubled_column_is_asked_about(asked, table):
    assert asked(table) == ["column:number"]


def test_a_chosen_column_is_remembered_for_the_same_headings_until_undone(office, load, asked):
    first = run_import(office, KIND, "卡号,谁\n7,S1\n", columns={"number": "谁"})
    second = load("卡号,谁\n8,S2\n")
    assert card_owners() == {"7": "S1", "8": "S2"}
    assert asked("卡号,谁,何时\n9,S3,x\n") == ["column:number"]
    undo(office, second)
    undo(office, first)
    assert asked("卡号,谁\n8,S2\n") == ["column:number"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [({"number": "who"}, "no column headed “who”"), ({"x": "学号"}, "are: card, number")],
)
def test_a_choice_that_does_not_exist_is_refused(office, columns, cause):
    with pytest.raises(Refusal, match=cause):
        run_import(office, KIND, "卡号,学号\n7,S1\n", columns=columns)
