"""Whose row each is, and which row counts where a student answered twice."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import product

from apps.campus.imports.known import leave_out_repeats, leave_out_stranger
from apps.tables.cleaning import Unreadable, identifier
from apps.tables.dates import Calendar
from apps.tables.importer import NUMBER_HEADINGS, Field
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading, Row

_PLACES = ("", *(each % place for place in range(1, 11) for each in ("%d、", "%d.", "Q%d")))
_ASKING = (
    *map("".join, product(("", "请输入", "请填写"), ("", "您的", "你的"), ("学号",))),
    *map("".join, product(("您的", "你的"), ("学号是", "学号是?", "学号?"))),
    *map("".join, product(("", "your ", "what is your "), ("student id", "student number"), ("", "?"))),
)
NUMBER = Field(
    "number",
    _("Student number"),
    (*NUMBER_HEADINGS, *map("".join, product(_PLACES, _ASKING))),
    identifier,
    required=True,
)
SUBMITTED = Field(
    "submitted",
    _("Time of submission"),
    (
        *("提交答卷时间", "提交时间", "结束答题时间", "完成时间", "填写时间", "时间戳记", "时间戳"),
        *("completion time", "timestamp", "submission time", "submitted at", "end date"),
    ),
)


def rows_by_student(reading: Reading, rows: Iterable[Row], students: Collection[str]) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        if row["number"] in students:
            found[row["number"]].append(row)
        elif row["number"] in reading.known_numbers:
            reason = _("Student %(number)s is not enrolled in this round.")
            reading.leave_out(row, reason % {"number": row["number"]})
        else:
            leave_out_stranger(reading, row)
    return found


def one_row_each(reading: Reading, rows_of: dict[str, list[Row]]) -> list[Row]:
    moments = _moments(rows_of) if any(rows[1:] for rows in rows_of.values()) else {}
    kept = []
    for rows in rows_of.values():
        kept.append(_latest(reading, rows, moments) if rows[1:] else rows[0])
        leave_out_repeats(reading, rows, kept[-1])
    return kept


def _moments(rows_of: dict[str, list[Row]]) -> dict[str, int]:
    """The times that can be read, and none if the order of day and month is in doubt."""
    cells = {row["submitted"] for rows in rows_of.values() for row in rows} - {None}

    def read(calendar: Calendar) -> dict[str, int]:
        moments = {}
        for cell in cells:
            try:
                moments[cell] = calendar.moment(cell.partition(" GMT")[0])
            except Unreadable:
                continue
        return moments

    calendar = Calendar()
    read(calendar)
    orders, doubt = calendar.likely_orders()
    return {} if doubt else read(Calendar(orders[0]))


def _latest(reading: Reading, rows: Sequence[Row], moments: dict[str, int]) -> Row:
    if all(row["submitted"] in moments for row in rows):
        return max(reversed(rows), key=lambda row: moments[row["submitted"]])
    if all(row.others == rows[0].others for row in rows):
        return rows[0]
    text = _(
        "Student %(number)s has different answers on lines %(first)s and %(last)s, and the file does not "
        "show which came later. Which row counts for such students?"
    )
    text %= {"number": rows[0]["number"], "first": rows[0].line, "last": rows[-1].line}
    choices = {"last": _("The last in the file"), "first": _("The first in the file")}
    return rows[-1] if reading.ask("twice", text, choices) == "last" else rows[0]
