"""How one export writes its amounts and dates. What the file cannot settle, the office is asked."""

import re
from dataclasses import dataclass
from decimal import Decimal
from statistics import median

from apps.cards.columns import fen
from apps.tables import cleaning
from apps.tables.dates import ORDERS, Calendar
from apps.tables.mapping import Layout
from apps.tables.marks import points_separate_thousands
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading

FEN_PER_UNIT = {"yuan": 100, "fen": 1}
# Whole amounts written as 8.00 are yuan, unless they are so large that they look like fen.
PLAUSIBLE_YUAN = 100


@dataclass(frozen=True)
class Dialect:
    unit: str
    order: str
    clock_digits: int = 6
    thousands_points: bool = False


class Purse:
    """Reads a column of money, and keeps the evidence of its unit."""

    def __init__(self, unit: str, thousands_points: bool) -> None:
        self._fen_per_unit, self._thousands_points = FEN_PER_UNIT[unit], thousands_points
        self.seen: dict[str, Decimal] = {}

    def __call__(self, cell: str) -> int | None:
        if not (cell := cleaning.tidy(cell)):
            return None
        amount = self.seen[cell] = cleaning.decimal(
            re.sub(r"\.(?=\d{3})", "", cell) if self._thousands_points else cell
        )
        return fen(amount, cell, self._fen_per_unit)


def stated_unit(layout: Layout, key: str) -> str | None:
    """The unit in a column's heading or, failing that, in a title such as 单位：分."""
    titles = " ".join(cell for line, cells in layout.sheet.top if line < layout.line for cell in cells)
    texts = [layout.heading(key), *re.findall(r"单位\s*[:：为]\s*(?:人民币)?(.)", titles)]
    for text in texts:
        if re.search(r"分(?![类钟])|(?<![a-z])(fen|cents?)\b", text, re.IGNORECASE):
            return "fen"
        if re.search(r"[元¥￥]|yuan|rmb|cny", text, re.IGNORECASE):
            return "yuan"
    return None


def assume(reading: Reading, layout: Layout) -> Dialect:
    unit, order = (reading.upload.answers.get(key) for key in ("unit", "dates"))
    unit = stated_unit(layout, "amount") or (unit if unit in FEN_PER_UNIT else "yuan")
    return Dialect(unit, order if order in ORDERS else "ymd")


def settle(reading: Reading, layout: Layout, assumed: Dialect, purse: Purse, calendar: Calendar) -> Dialect:
    """The dialect that the whole file bears out."""
    orders, example = calendar.likely_orders()
    if example:
        text = _("In what order is the date “%(value)s” written?") % cleaning.quoted(example)
        orders = [reading.ask("dates", text, {order: ORDERS[order] for order in orders})]
    order = assumed.order if assumed.order in orders else orders[0]
    unit = _unit(reading, stated_unit(layout, "amount"), purse.seen)
    return Dialect(unit, order, calendar.likely_clock_digits, points_separate_thousands(purse.seen))


def _unit(reading: Reading, stated: str | None, seen: dict[str, Decimal]) -> str:
    amounts = {cell: abs(amount) for cell, amount in seen.items() if amount}
    if stated == "yuan" or not amounts:
        return stated or "yuan"
    typical = median(amounts.values())
    fractions = sum(amount != amount.to_integral_value() for amount in amounts.values())
    # One mistyped amount among thousands of fen must not turn them all into yuan.
    has_fractions = fractions > 0.02 * len(amounts)
    if stated == "fen" and not has_fractions:
        return "fen"
    has_points = any(re.search(r"[.,]\d\d?$|[¥￥元]", cell) for cell in amounts)
    if stated is None and (has_fractions or (has_points and typical <= PLAUSIBLE_YUAN)):
        return "yuan"
    example = min(amounts, key=lambda cell: abs(amounts[cell] - typical))
    text = _("Are amounts such as “%(value)s” in yuan or in fen?") % cleaning.quoted(example)
    return reading.ask("unit", text, {"yuan": _("Yuan"), "fen": _("Fen")})
