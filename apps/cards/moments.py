"""The time column in bulk. Moments hardly repeat, but their dates and their times of day do."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from apps.tables.bulk import BAD, Batch, Cleaner, Numbers
from apps.tables.cleaning import Unreadable, tidy
from apps.tables.dates import DAY, YEARS, Calendar
from apps.tables.phrases import phrase as _

_ISO = re.compile(rb"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?")
_FIXED_DATE = re.compile(rb"\d{4}[-/.]\d\d[-/.]\d\d(?=[ T])|\d{8}(?=\d{6}$)")


class MomentReader:
    def __init__(self, calendar: Calendar) -> None:
        self._calendar = calendar
        self._days = Cleaner(lambda cell: calendar.day(tidy(cell)))
        self._clocks = Cleaner(lambda cell: calendar.clock(tidy(cell).removeprefix("T")))
        self._whole = Cleaner(lambda cell: calendar.moment(tidy(cell)))

    def __call__(self, batch: Batch) -> Numbers:
        """Each row's moment, or `BAD`."""
        cells, encoding = batch.cells.get("time", batch.cells.get("date")), batch.encoding
        assert cells is not None
        apart = "date" in batch.cells and "time" in batch.cells and not self._are_whole(cells, encoding)
        if not apart and (moments := _in_iso_form(cells)) is not None:
            return moments
        dates, clocks = (batch.cells["date"], cells) if apart else _split(cells)
        days = self._days(dates, encoding)
        if (days == BAD).all():
            moments = days
        else:
            seconds = self._clocks(clocks, encoding)
            moments = np.where((days == BAD) | (seconds == BAD), BAD, DAY * days + seconds)
        if len(odd := np.flatnonzero(moments == BAD)):
            moments[odd] = self._whole(cells.take(odd), encoding)
        return moments

    def explain(self, date: str, time: str) -> Unreadable | None:
        """What is wrong with these cells, if anything."""
        try:
            if not (date or time):
                raise Unreadable(_("The row has no date."))
            with suppress(Unreadable):
                self._calendar.moment(time)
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


def _in_iso_form(cells: pa.Array) -> Numbers | None:
    """Arrow reads the commonest spelling by itself, if every cell has it."""
    if not (pa.types.is_binary(cells.type) and _ISO.fullmatch(cells[0].as_py())):
        return None
    try:
        moments: Numbers = cells.view(pa.string()).cast(pa.timestamp("s")).view(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    years = (
        np.array([moments.min(), moments.max()], "datetime64[s]").astype("datetime64[Y]").astype(int) + 1970
    )
    return moments if all(year in YEARS for year in years.tolist()) else None


def _split(cells: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Cut each cell where a typical one has its date end. A wrong cut leaves parts that cannot be read."""
    if fixed := _FIXED_DATE.match(cells[len(cells) // 2].as_py()):
        lengths = pc.min_max(pc.binary_length(cells))
        if lengths["min"] == lengths["max"] or b" " not in fixed.string:
            return pc.binary_slice(cells, 0, fixed.end()), pc.binary_slice(cells, fixed.end(), 1000)
    parts = pc.split_pattern(pc.binary_join_element_wise(cells, b"", b" "), b" ", max_splits=1)
    return pc.list_element(parts, 0), pc.list_element(parts, 1)
