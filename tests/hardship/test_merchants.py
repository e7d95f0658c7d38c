import pytest

from hardship.cards.merchants import infer_kind, profile_merchants
from tests.hardship.campus import connect, rows

QUIET, MEALTIMES = (500, 0, 0.3), (50, 0, 0.65)


@pytest.mark.parametrize(
    ("name", "category", "trade", "expected"),
    [
        ("第一食堂", None, QUIET, ("meals", "name")),
        ("North CANTEEN 2", None, QUIET, ("meals", "name")),
        ("食堂超市", None, MEALTIMES, ("shop", "name")),
        ("Workshop", None, QUIET, ("other", "default")),
        ("POS 7", "食堂", QUIET, ("meals", "category")),
        ("POS 7", "开水", MEALTIMES, ("meals", "hours")),
        ("POS 7", "开水", (49, 0, 0.9), ("other", "category")),
        ("POS 7", "开水", (500, 0.5, 0.9), ("other", "category")),
        ("POS 7", "校医院", MEALTIMES, ("health", "category")),
        ("清真食堂", None, QUIET, ("private_meals", "name")),
        ("POS 7", "清真", MEALTIMES, ("private_meals", "hours")),
        ("清真超市", None, QUIET, ("other", "name")),
        ("Hospital canteen", None, QUIET, ("private_meals", "name")),
        ("Pharmacy shop", None, QUIET, ("health", "name")),
    ],
)
def test_kind_is_inferred(name, category, trade, expected):
    assert infer_kind(name, category, *trade) == expected


def test_a_profile_counts_purchases_only():
    table = rows(
        ("a", "2024-09-02 12:00", "purchase", 100, "POS 7"),
        ("a", "2024-09-02 15:00", "purchase", 200, "POS 7"),
        ("b", "2024-09-02 18:59", "purchase", 900, "POS 7"),
        ("c", "2024-09-02 12:00", "refund", 900, "POS 7"),
        ("c", "2024-09-02 12:00", "topup", 900, "Bank"),
        ("c", "2024-09-02 12:00", "purchase", 900, None),
    ).assign(category=["超市", "超市", "食堂", None, None, None])
    assert {name: each._asdict() for name, each in profile_merchants(connect(table)).items()} == {
        "POS 7": {
            "category": "超市",
            "sales": 3,
            "customers": 2,
            "mean_fen": 400,
            "mealtime_share": pytest.approx(2 / 3),
            "kind": "shop",
            "basis": "category",
        }
    }


def test_a_few_large_sales_do_not_make_a_hot_water_tap_a_canteen():
    sales = [(f"{who}", "2024-09-02 12:00", "purchase", 10 if who else 9000, "POS 7") for who in range(60)]
    assert profile_merchants(connect(rows(*sales)))["POS 7"].kind == "other"
