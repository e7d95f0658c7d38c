"""Dates and times as people and programs write them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta

from django.utils import timezone

from apps.tables.cleaning import Unreadable, narrow, quoted
from apps.tables.phrases import Text
from apps.tables.phrases import phrase as _

DAY = 86_400
YEARS = range(1990, 2100)
ORDERS: Mapping[str, Text] = {
    "ymd": _("Year, month, day"),
    "dmy": _("Day, month, year"),
    "mdy": _("Month, day, year"),
}

_EPOCH = datetime(1970, 1, 1)
_EXCEL_EPOCH_DAYS = 25_569
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b,?|\(?(星期|周)[一二三四五六日天]\)?")
_HALF_DAY = r"上午|下午|[ap]\.?m\.?"
_CLOCK = (
    rf"(?P<before>{_HALF_DAY})? ?(?P<hour>\d\d?)[:时点.](?P<minute>\d\d?)分?(:?\.?(?P<second>\d\d?)秒?)?"
    rf"([.,:]\d+)? ?(?P<after>{_HALF_DAY})?"
)
_ZONE = r"z|utc|gmt|[+-]\d\d(:?\d\d)?"
_MOMENT = re.compile(rf"(?P<day>.{{6,}}?)(,? |t|_|(?<=日))(?P<clock>{_CLOCK}|\d{{6}}) ?(?P<zone>{_ZONE})?")
_PLAIN_CLOCK = re.compile(_CLOCK)


class Calendar:
    """Reads one file's dates on two assumptions, and keeps the evidence by which to check them.

    Days count from 1970, and moments are seconds since then on the local clock.
    """

    def __init__(self, order: str = "ymd", *, clock_digits: int = 6) -> None:
        self._order = order  # Of a date that does not start with a four-digit year.
        self._clock_digits = clock_digits  # Spreadsheets drop leading zeros, so 707 is 07:07 or 00:07:07.
        self._doubtful: dict[str, dict[str, date]] = {}
        self._bare_lengths: set[int] = set()

    def day(self, cell: str) -> int:
        text = re.sub(r"[ t]0?0:00(:00)?(\.0+)?$", "", _plain(cell))
        if re.fullmatch(r"[3-6]\d{4}(\.0+)?", text):
            return int(text[:5]) - _EXCEL_EPOCH_DAYS
        readings = _readings(text)
        if "" not in readings and readings:
            self._doubtful[cell] = readings
        if found := readings.get("") or readings.get(self._order):
            return (found - _EPOCH.date()).days
        raise Unreadable(_("“%(value)s” is not a date.") % quoted(cell))

    def clock(self, cell: str) -> int:
        text = _plain(cell)
        if bare := re.fullmatch(r"(\d{1,6})(\.0)?", text):
            self._bare_lengths.add(len(bare[1]))
            digits = bare[1].zfill(self._clock_digits).ljust(6, "0")
            text = f"{digits[:2]}:{digits[2:4]}:{digits[4:]}"
        elif re.fullmatch(r"0\.\d{3,}", text):
            return min(round(float(text) * DAY), DAY - 1)
        if parts := _PLAIN_CLOCK.fullmatch(text):
            hour, minute, second = int(parts["hour"]), int(parts["minute"]), int(parts["second"] or 0)
            if (half := parts["before"] or parts["after"]) and hour <= 12:
                hour = hour % 12 + (12 if half[0] in "p下" else 0)
            if hour < 24 and minute < 60 and second < 60:
                return 3600 * hour + 60 * minute + second
        raise Unreadable(_("“%(value)s” is not a time of day.") % quoted(cell))

    def moment(self, cell: str) -> int:
        text = _plain(cell)
        with suppress(Unreadable):
            if re.fullmatch(r"[3-6]\d{4}[.,]\d+", text):
                return round((float(text.replace(",", ".")) - _EXCEL_EPOCH_DAYS) * DAY)
            if compact := re.fullmatch(r"(\d{8}) ?(\d{4})(\d\d)?(\d{3}|\.0)?", text):
                return DAY * self.day(compact[1]) + self.clock(compact[2] + (compact[3] or "00"))
            if parts := _MOMENT.fullmatch(text):
                written = DAY * self.day(parts["day"]) + self.clock(parts["clock"])
                return _local(written, parts["zone"]) if parts["zone"] else written
            return DAY * self.day(text)
        raise Unreadable(_("“%(value)s” is not a date and time.") % quoted(cell))

    @property
    def likely_clock_digits(self) -> int:
        """Whether times in digits alone give hours (2), minutes (4) or seconds (6), going by the longest."""
        longest = max(self._bare_lengths, default=6)
        return longest + longest % 2

    def likely_orders(self) -> tuple[list[str], str]:
        """The orders under which the most dates make sense, and a date on which they differ, if any."""
        fits = {order: sum(order in each for each in self._doubtful.values()) for order in ORDERS}
        likely = [order for order in ORDERS if fits[order] == max(fits.values())]
        differing = (cell for cell, each in self._doubtful.items() if len(set(map(each.get, likely))) > 1)
        return likely, next(differing, "")


def as_datetime(moment: int) -> datetime:
    return _EPOCH + timedelta(seconds=moment)


def _plain(cell: str) -> str:
    return _WEEKDAY.sub("", narrow(cell).lower()).strip(" '").replace("  ", " ")


def _readings(text: str) -> dict[str, date]:
    """The date under each order that gives one, or under "" if it can only be read one way."""
    if compact := re.fullmatch(r"(\d{4}|\d\d)(\d\d)(\d\d)(\.0)?", text):
        parts = list(compact.groups()[:3])
    else:
        parts = re.split(r"[-/.,年月日\s]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text).rstrip("日号.,"))
    if len(parts) != 3:
        return {}
    named = next((at for at, part in enumerate(parts) if part[:3] in _MONTHS), None)
    if named is not None:
        parts[named] = str(_MONTHS.index(parts[named][:3]) + 1)
    if len(parts[0]) == 4 or "年" in text:
        orders = {"": "ymd"}
    elif named is not None:
        orders = {"": "dmy" if named else "mdy"}
    else:
        orders = {order: order for order in ORDERS}
    readings = {}
    for name, order in orders.items():
        year, month, day = (parts[order.index(letter)] for letter in "ymd")
        with suppress(ValueError, OverflowError):
            found = date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
            if found.year in YEARS:
                readings[name] = found
    return readings


def _local(written: int, zone: str) -> int:
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    offset = (3600 * int(digits[:2]) + 60 * int(digits[2:])) * (-1 if zone[0] == "-" else 1)
    local = datetime.fromtimestamp(written - offset, timezone.get_default_timezone())
    return int((local.replace(tzinfo=None) - _EPOCH).total_seconds())
