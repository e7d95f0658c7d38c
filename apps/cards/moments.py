"""The time column in bulk. Moments hardly repeat, but their hours, dates and times of day do."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from apps.cards.hours import first_colon_ends_the_hour, to_the_hour
from apps.tables.batches import Batch
from apps.tables.bulk import BAD, EMPTY, Cleaner, Numbers
from apps.tables.cleaning import Unreadable, tidy
from apps.tables.dates import DAY, YEARS, Calendar
from apps.tables.phrases import phrase as _

_ISO = re.compile(rb"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?")


class MomentReader:
    def __init__(self, calendar: Calendar) -> None:
        self._calendar = calendar
        self._days = Cleaner(lambda cell: calendar.day(tidy(cell)))
        self._clocks = Cleaner(lambda cell: calendar.clock(tidy(cell)))
        self._clock_hours = _hour_cleaner(calendar.clock)
        self._hours = _hour_cleaner(calendar.moment)
        self._whole = Cleaner(lambda cell: calendar.moment(tidy(cell)))

    def __call__(self, batch: Batch) -> Numbers:
        """Each row's moment, or `BAD`."""
        cells, encoding = batch.cells.get("time", batch.cells.get("date")), batch.encoding
        assert cells is not None
        apart = "date" in batch.cells and "time" in batch.cells and not self._are_whole(cells, encoding)
        if not apart and (moments := _in_iso_form(cells)) is not None:
            return moments
        typical = cells[len(cells) // 2].as_py()
        if apart or b":" not in typical:
            dates, clocks = (batch.cells["date"], cells) if apart else _split(cells, typical)
            days, seconds = self._days(dates, encoding), _by_the_hour(self._clock_hours, clocks, encoding)
            if (odd := seconds == EMPTY).any():
                seconds[odd] = self._clocks(clocks.filter(odd), encoding)
            moments = np.where((days == BAD) | (seconds == BAD), BAD, DAY * days + seconds)
            # A time of day beside no date is not read again, or 120709 would pass for a day in 2012.
            doubtful = (seconds if apart else moments) == BAD
        else:
            moments = _by_the_hour(self._hours, cells, encoding)
            doubtful = moments == EMPTY
        if doubtful.any():
            moments[doubtful] = self._whole(cells.filter(doubtful), encoding)
        return moments

    def explain(self, date: str, time: str) -> Unreadable | None:
        """What is wrong with these cells, if anything."""
        try:
            is_clock = _can_read(self._calendar.clock, time)
            if not date and (is_clock or not time):
                raise Unreadable(_("The row has no date."))
            if not is_clock and _can_read(self._calendar.moment, time):
                return None
            if date and time:
                self._calendar.day(date)
                self._calendar.clock(time)
            else:
                self._calendar.moment(time or date)
        except Unreadable as error:
            return error
        return None

    def _are_whole(self, cells: pa.Array, encoding: str) -> bool:
        """Beside a column of dates, such as the day of booking, the time column may still have its own."""
        return bool(
            np.median(pc.binary_length(cells[:100]).to_numpy()) >= 13
            and (self._whole(cells[:100], encoding) != BAD).any()
        )


def _can_read(read: Callable[[str], int], cell: str) -> bool:
    with suppress(Unreadable):
        read(cell)
        return True
    return False


def _in_iso_form(cells: pa.Array) -> Numbers | None:
    """Arrow reads the commonest spelling by itself, if every cell has it."""
    if not _ISO.fullmatch(cells[0].as_py()):
        return None
    try:
        moments: Numbers = cells.view(pa.string()).cast(pa.timestamp("s")).view(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    ends = np.array([moments.min(), moments.max()], "datetime64[s]").astype("datetime64[Y]")
    return moments if all(int(str(year)) in YEARS for year in ends) else None


def _hour_cleaner(read: Callable[[str], int]) -> Cleaner:
    """It gives `EMPTY` for a cell that must be read as it was written."""
    return Cleaner(lambda cell: read(tidy(cell)) if first_colon_ends_the_hour(tidy(cell)) else None)


def _by_the_hour(cleaner: Cleaner, cells: pa.Array, encoding: str) -> Numbers:
    hours, seconds = to_the_hour(cells)
    values = cleaner(hours, encoding)
    return values + seconds * (values > EMPTY)


def _split(cells: pa.Array, typical: bytes) -> tuple[pa.Array, pa.Array]:
    """Dates and times of day, cut as the typical cell is. A wrong cut leaves parts that cannot be read."""
    if typical.isdigit() and len(typical) == 14:
        return pc.binary_slice(cells, 0, 8), pc.binary_slice(cells, 8, 1000)
    parts = pc.split_pattern(pc.binary_join_element_wise(cells, b"", b" "), b" ", max_splits=1)
    return pc.list_element(parts, 0), pc.list_element(parts, 1)
