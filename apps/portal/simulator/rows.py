"""Card transactions before they are text: whole numbers that index the merchants and row types."""

from enum import IntEnum

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .academic_year import DAY

# (name, the category that the card system files it under)
WINDOWS = [
    *((f"{canteen}{window}号窗口", "食堂") for canteen in ("第一食堂", "第二食堂") for window in range(1, 6)),
    # Only its hours and prices show that this one sells meals.
    ("北区服务点", "开水"),
    ("风味餐厅", "食堂"),
]
HALAL_CANTEEN = ("清真餐厅", "食堂")
BOILER_ROOM = ("开水房", "开水")
BATHHOUSE = ("学生浴室", "淋浴")
SUPERMARKET = ("教育超市", "超市")
CORNER_SHOP = ("东门便利店", "超市")
LAUNDRY = ("洗衣房", "洗衣房")
BUS = ("校车", "校车")
LIBRARY = ("图书馆", "图书馆")
CLINIC = ("校医院", "校医院")
NOWHERE = ("", "")
MERCHANTS = [
    *WINDOWS,
    HALAL_CANTEEN,
    BOILER_ROOM,
    BATHHOUSE,
    SUPERMARKET,
    CORNER_SHOP,
    LAUNDRY,
    BUS,
    LIBRARY,
    CLINIC,
    NOWHERE,
]


NO_MERCHANT = MERCHANTS.index(NOWHERE)


class RowType(IntEnum):
    PURCHASE = 0
    UNTYPED = 1
    REFUND = 2
    CASH_TOPUP = 3
    BANK_TOPUP = 4
    SUBSIDY = 5
    CARD_LOST = 6
    CARD_REPLACED = 7


# Each type's name in the export, and which way it moves the balance.
ROW_TYPES = {
    RowType.PURCHASE: ("POS消费", -1),
    RowType.UNTYPED: ("", -1),
    RowType.REFUND: ("消费退款", 1),
    RowType.CASH_TOPUP: ("卡充值", 1),
    RowType.BANK_TOPUP: ("圈存转账", 1),
    RowType.SUBSIDY: ("补助发放", 1),
    RowType.CARD_LOST: ("卡挂失", 0),
    RowType.CARD_REPLACED: ("卡补办", 0),
}


def make_rows(
    holder: ArrayLike,
    second: ArrayLike,
    fen: ArrayLike,
    merchant: ArrayLike = NO_MERCHANT,
    row_type: ArrayLike = RowType.PURCHASE,
) -> pd.DataFrame:
    """`holder` is a position in the block, and `second` counts from the calendar's first midnight."""
    columns = {"holder": holder, "second": second, "fen": fen, "merchant": merchant, "row_type": row_type}
    return pd.DataFrame({name: np.asarray(values, np.int64)[()] for name, values in columns.items()})


def seconds(day: ArrayLike, hour: ArrayLike) -> NDArray[np.int64]:
    return np.asarray(np.multiply(day, DAY) + np.clip(hour, 0.5, 23.5) * 3600, np.int64)


def balance_changes(rows: pd.DataFrame) -> NDArray[np.int64]:
    directions = np.array([ROW_TYPES[each][1] for each in RowType])
    return np.asarray(rows["fen"].to_numpy() * directions[rows["row_type"].to_numpy()])
