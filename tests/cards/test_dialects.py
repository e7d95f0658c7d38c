"""What a file settles for itself, and what the office is asked."""

import pytest

from apps.accounts.refusal import Refusal
from apps.cards import staging
from apps.cards.row_types import suggested
from tests.cards.exports import HEADINGS, counted, export
from tests.tables.importing import reasons

KIND = "cards"


def purchases(*amounts, when="2024-09-03 12:00", **options):
    return export(*(f"S1,{when},消费,{amount},食堂" for amount in amounts), **options)


@pytest.mark.parametrize(
    "when",
    [
        *(
            "2024-09-03 19:07:00",
            "2024/9/3 19:07",
            "20240903190700",
            "2024年9月3日 19时07分",
            "45538.796527778",
        ),
        *("2024-09-03T19:07:00", "2024-09-03T11:07:00Z", "2024/9/3 下午7:07", "3 Sep 2024 7:07 PM"),
    ],
)
def test_moments(load, settings, when):
    settings.TIME_ZONE = "Asia/Shanghai"
    load(purchases("3.10", when=when))
    assert counted("moment::VARCHAR") == [("2024-09-03 19:07:00",)]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["7", "12"], ["07:00:00", "12:00:00"]),
        (["7", "707", "1200"], ["00:07:00", "07:07:00", "12:00:00"]),
        (["707", "70700"], ["00:07:07", "07:07:00"]),
    ],
)
def test_times_in_digits_alone_are_as_exact_as_the_longest(load, written, meant):
    load(export(*(f"S1,2024-09-03 {clock},消费,3.10,食堂" for clock in written)))
    assert counted("moment::TIME::VARCHAR") == [(clock,) for clock in meant]


def test_the_order_of_a_date_is_asked_unless_the_file_shows_it(load, asked):
    doubtful = purchases("3.10", when="03/09/2024 12:00")
    assert asked(doubtful) == ["dates"]
    load(doubtful + "S1,13/09/2024 12:00,消费,3.10,食堂\n")
    assert counted("moment::DATE::VARCHAR") == [("2024-09-03",), ("2024-09-13",)]


@pytest.mark.parametrize(
    "text",
    [
        purchases("8.00"),
        purchases("¥8"),
        purchases('"8,00"'),
        purchases("8", headings=HEADINGS.replace("金额", "金额(元)")),
        purchases("800", headings=HEADINGS.replace("金额", "金额（分）")),
        "单位：分\n" + purchases("800"),
    ],
)
def test_a_unit_that_the_file_shows(load, text):
    load(text)
    assert counted("fen") == [(800,)]


@pytest.mark.parametrize(("amount", "unit", "fen"), [("8", "yuan", 800), ("800.00", "fen", 800)])
def test_a_unit_in_doubt_is_asked(load, asked, amount, unit, fen):
    assert asked(purchases(amount)) == asked(purchases(amount), {"unit": "euro"}) == ["unit"]
    load(purchases(amount), {"unit": unit})
    assert counted("fen") == [(fen,)]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_few_purchases_of_the_other_sign_are_refunds(load, sign):
    load(purchases(*(sign * amount for amount in (1.5, 2.5, 3.5, -1.5))))
    assert counted("kind, fen") == [("purchase", 150), ("purchase", 250), ("purchase", 350), ("refund", 150)]


def test_evenly_mixed_signs_are_asked_about(load, asked):
    assert asked(purchases(1.5, -2.5)) == ["spending"]
    load(purchases(1.5, -2.5), {"spending": "negative"})
    assert counted("kind, fen") == [("purchase", 250), ("refund", 150)]


def test_a_short_file_of_refunds_is_not_taken_for_spending(load, asked):
    load(purchases(1.5, 2.5))
    refund = purchases(-1.5, when="2024-09-04 12:00")
    assert asked(refund) == ["spending"]
    load(refund, {"spending": "positive"})
    assert counted("kind, fen")[-1] == ("refund", 150)


def test_a_file_without_types_is_asked_about(load, asked):
    text = export("S1,2024-09-03 12:00,-3.1", "S1,2024-09-03 13:00,50", headings="学号,时间,金额")
    assert asked(text)[0] == "rows"
    load(text, {"rows": "by-sign"})
    assert counted("kind, fen") == [("purchase", 310), ("topup", 5000)]


def test_a_file_without_times_is_asked_about(asked):
    assert asked(purchases("3.10", when="2024-09-03")) == ["times"]


def test_bad_rows_are_left_out_and_a_ruined_number_is_asked_about(load, asked):
    text = purchases("3.10", "", "3.105", "abc") + "2.02101E+11,2024-09-03 12:00,消费,3.10,食堂\n"
    assert asked(text) == ["ruined"]
    assert reasons(load(text, {"ruined": "skip"})) == {
        3: "The row has no amount.",
        4: "“3.105” is not an amount of money.",
        5: "“abc” is not a number.",
        6: "A spreadsheet has shortened this number to “2.02101E+11”.",
    }
    assert counted("fen") == [(310,)]


def test_too_many_types_are_refused(load):
    with pytest.raises(Refusal, match="up to 500 types"):
        load(export(*(f"S1,2024-09-03 12:00,t{at},3.10,食堂" for at in range(staging.MAX_TYPES + 1))))


@pytest.mark.parametrize(
    ("meaning", "names"),
    [
        ("purchase", "消费 POS消费 持卡人消费 电子账户消费 餐费支出"),
        ("topup", "存款 卡充值 圈存转账 银行转账 支付领取"),
        ("subsidy", "补助 领取补助"),
        ("refund", "退款 消费冲正"),
        ("admin", "卡片开户 销户退款 挂失 换卡 更新卡信息 充值冲正"),
        (None, "代扣"),
    ],
)
def test_what_the_name_of_a_type_suggests(meaning, names):
    assert {suggested(name) for name in names.split()} == {meaning}


@pytest.mark.parametrize(("amounts", "fen"), [(['"3,10"', "1.200"], 120_000), (["3.100", "1.200"], 120)])
def test_a_point_separates_thousands_only_beside_decimal_commas(load, amounts, fen):
    load(purchases(*amounts))
    assert sorted(counted("fen")) == sorted([(310,), (fen,)])
