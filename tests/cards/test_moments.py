"""Reading a column of times gives just what reading each cell would."""

import random
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pytest

from apps.cards.moments import MomentReader
from apps.tables.batches import Batch
from apps.tables.bulk import BAD
from apps.tables.cleaning import Unreadable, tidy
from apps.tables.dates import Calendar

SPELLINGS = [
    *("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y/%-m/%-d %-H:%-M:%-S", "%Y-%m-%d %H:%M:%S.%f"),
    *("%Y/%m/%d %I:%M:%S %p", "%d %b %Y %H:%M", "%Y-%m-%dT%H:%M:%S+05:30", "%Y年%m月%d日 下午%I:%M:%S"),
    *("%Y%m%d%H%M%S", "%Y%m%d %H%M%S-03:30", "%Y-%m-%d %H.%M:%S", "%Y-%m-%d %H时%M分%S秒", "%Y-%m-%d"),
]
BROKEN = ["", ":", "2024-09-03 12:", "2024-09-03 12:60", "2024-09-03 12:07:61", "2024-09-03 24:00:00"]
BROKEN += ["1899-12-30 12:00:00", "2024-02-30 12:00:00", "7", "2024-09-03 12:070", "2024-09-03 12:07:0."]


def in_bulk(calendar, **columns):
    cells = {
        key: pa.array([cell.encode("gbk") for cell in each], pa.binary()) for key, each in columns.items()
    }
    return MomentReader(calendar)(Batch(np.arange(len(cells["time"])), cells, "gbk", list)).tolist()


def alone(cell):
    try:
        return Calendar().moment(tidy(cell))
    except Unreadable:
        return BAD


def some_moments(chance):
    return [datetime(2024, 9, 3) + timedelta(seconds=chance.uniform(0, 200_000)) for _ in range(40)]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_column_in_one_spelling_and_among_others(spelling):
    chance = random.Random(spelling)
    cells = [moment.strftime(spelling) for moment in some_moments(chance)]
    assert in_bulk(Calendar(), time=cells) == list(map(alone, cells))
    assert BAD not in map(alone, cells)
    for stray in [*BROKEN, *(some_moments(chance)[0].strftime(other) for other in SPELLINGS)]:
        mixed = [*cells[:5], stray, *cells[5:8], stray]
        assert in_bulk(Calendar(), time=mixed) == list(map(alone, mixed))


@pytest.mark.parametrize("spelling", ["%H:%M:%S.%f", "%I:%M:%S %p", "%H%M%S", "%H.%M.%S", "%H.%M:%S"])
def test_dates_and_times_apart(spelling):
    moments = some_moments(random.Random(0))
    found = in_bulk(
        Calendar(), date=[f"{m:%F}" for m in moments], time=[m.strftime(spelling) for m in moments]
    )
    assert found == [alone(f"{moment:%F %T}") for moment in moments]


@pytest.mark.parametrize(("day", "why"), [("", "has no date"), ("2024-02-30", "is not a date")])
@pytest.mark.parametrize("clock", ["120709", "35959"])
def test_a_time_of_day_beside_no_date_is_not_taken_for_one(day, why, clock):
    assert in_bulk(Calendar(), date=["2024-09-03", day], time=[clock] * 2)[1] == BAD
    assert why in str(MomentReader(Calendar()).explain(day, clock))
