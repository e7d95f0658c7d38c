"""Card histories as text, in the dialects of two card systems."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .academic_year import DAY, Calendar
from .rows import MERCHANTS, ROW_TYPES, RowType, balance_changes


def by_student_number(rows: pd.DataFrame, habits: pd.DataFrame, calendar: Calendar) -> pa.Table:
    """Every amount is positive."""
    return pa.table(
        {
            "学号": _pick(habits["number"].tolist(), rows["holder"]),
            "交易时间": pc.binary_join_element_wise(*_date_and_time(rows, calendar, "%Y-%m-%d"), " "),
            "交易类型": _type_names(rows),
            "商户名称": _pick([name for name, _category in MERCHANTS], rows["merchant"]),
            "消费方式": _pick([category for _name, category in MERCHANTS], rows["merchant"]),
            "交易金额": _yuan(rows["fen"]),
            "余额": _yuan(rows["balance"]),
        }
    )


def by_card_number(rows: pd.DataFrame, habits: pd.DataFrame, calendar: Calendar) -> pa.Table:
    """Spending is negative, and the date and time stand apart."""
    holders = habits[["card", "second_card", "card_lost_on"]].iloc[rows["holder"].to_numpy()]
    replaced = rows["second"].to_numpy() >= holders["card_lost_on"].to_numpy() * DAY
    day, time = _date_and_time(rows, calendar, "%Y/%m/%d")
    return pa.table(
        {
            "卡号": np.where(replaced, holders["second_card"], holders["card"]),
            "交易日期": day,
            "交易时间": time,
            "交易地点": _pick([name for name, _category in MERCHANTS], rows["merchant"]),
            "消费类别": _type_names(rows),
            "交易金额": _yuan(rows["fen"].where(balance_changes(rows) > 0, -rows["fen"])),
            "剩余金额": _yuan(rows["balance"]),
        }
    )


@contextmanager
def csv_appender(path: Path, encoding: str) -> Iterator[Callable[[pa.Table], None]]:
    """Give a function that adds a table to the file, with headings before the first."""
    encoder = codecs.getincrementalencoder(encoding)()
    needs_recoding = codecs.lookup(encoding).name != "utf-8"

    def append(table: pa.Table) -> None:
        options = pyarrow.csv.WriteOptions(
            include_header=file.tell() == 0, quoting_style="none", quoting_header="none"
        )
        text = BytesIO()
        pyarrow.csv.write_csv(table, text, options)
        file.write(encoder.encode(text.getvalue().decode()) if needs_recoding else text.getbuffer())

    with path.open("wb") as file:
        yield append


def _pick(texts: list[str], positions: "pd.Series[int]") -> pa.Array:
    return pa.array(texts).take(positions.to_numpy())


def _type_names(rows: pd.DataFrame) -> pa.Array:
    return _pick([ROW_TYPES[each][0] for each in RowType], rows["row_type"])


def _date_and_time(rows: pd.DataFrame, calendar: Calendar, date_format: str) -> tuple[pa.Array, pa.Array]:
    day, second = divmod(rows["second"], DAY)
    return _pick([each.strftime(date_format) for each in calendar.dates], day), _clock().take(
        second.to_numpy()
    )


@cache
def _clock() -> pa.Array:
    """Every second of a day: looking one up is far quicker than formatting it."""
    return pa.array(range(DAY), pa.time32("s")).cast(pa.string())


def _yuan(fen: "pd.Series[int]") -> pa.Array:
    # A decimal is stored as its digits without the point, so fen are already yuan to two places.
    return pa.array(fen.to_numpy()).cast(pa.decimal128(19)).view(pa.decimal128(19, 2))
