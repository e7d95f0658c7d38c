"""Whether the point in 1.250, or the comma in 1,250, is a decimal mark. One cell cannot say."""

import re
from collections.abc import Collection, Mapping

from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading

_POINTED = re.compile(r"-?\d*(\.\d+)+%?")
_GROUPED_BY_POINTS = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+")
_COMMA = re.compile(r"-?(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+%?")
_GROUPED_BY_A_COMMA = re.compile(r"-?[1-9]\d{0,2},\d{3}")


def respelt_numbers(reading: Reading, columns: Mapping[str, Collection[str]]) -> dict[str, dict[str, str]]:
    """For each column's distinct cells, a plain spelling of those that `cleaning.decimal` would misread.

    That function takes a point for a decimal mark, and a comma before three digits for a thousands mark.
    """
    has_decimal_commas = any(map(_decimal_commas, columns.values()))
    return {
        title: _points(reading, title, cells) | (_commas(reading, title, cells) if has_decimal_commas else {})
        for title, cells in columns.items()
    }


def points_separate_thousands(cells: Collection[str]) -> bool:
    """Whether a column has decimal commas, and its points stand only where thousands marks would."""
    return bool(_only_grouped(cells) and _decimal_commas(cells))


def _only_grouped(cells: Collection[str]) -> list[str]:
    """The numbers with points, unless one of them plainly has a decimal point."""
    pointed = list(filter(_POINTED.fullmatch, cells))
    return pointed if all(map(_GROUPED_BY_POINTS.fullmatch, pointed)) else []


def _decimal_commas(cells: Collection[str]) -> int:
    return sum(1 for cell in cells if _COMMA.fullmatch(cell) and not _GROUPED_BY_A_COMMA.fullmatch(cell))


def _points(reading: Reading, title: str, cells: Collection[str]) -> dict[str, str]:
    if not (pointed := _only_grouped(cells)):
        return {}
    whole = {cell: cell.replace(".", "") for cell in pointed}
    if _decimal_commas(cells):
        return whole
    text = _("“%(question)s” has numbers such as %(value)s. What does the point mean in such columns?")
    choices = {"decimal": _("It is a decimal point"), "thousands": _("It separates thousands")}
    is_decimal = reading.ask("point", text % {"question": title, "value": pointed[0]}, choices) == "decimal"
    return {} if is_decimal else whole


def _commas(reading: Reading, title: str, cells: Collection[str]) -> dict[str, str]:
    doubtful = list(filter(_GROUPED_BY_A_COMMA.fullmatch, cells))
    if len(doubtful) > _decimal_commas(cells):
        text = _("“%(question)s” has numbers such as %(value)s. What does the comma mean in such columns?")
        choices = {"thousands": _("It separates thousands"), "decimal": _("It is a decimal comma")}
        if reading.ask("comma", text % {"question": title, "value": doubtful[0]}, choices) == "thousands":
            return {}
    return {cell: cell.replace(",", ".") for cell in doubtful}
