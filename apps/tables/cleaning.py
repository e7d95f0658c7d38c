"""Cleaners: each turns a cell's text into a value, or says why it cannot."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

from apps.tables.phrases import Text
from apps.tables.phrases import phrase as _

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_AS_TEXT = re.compile(r'="(.*)"')  # How exports stop Excel from reading a number.
_NOTHING = frozenset({"null", "\\n", "n/a", "#n/a", "nan", "-", "--", "—", "–", "/"})
_CURRENCY = re.compile(r"[¥$€£元\s'’]|rmb|cny", re.IGNORECASE)
_POINTED = re.compile(r"(\d{1,15}|[1-9]\d{0,2}(,\d{2,3})*,\d{3}|(?=\.\d))(\.\d{0,20})?(e[+-]?\d{1,2})?")
_DECIMAL_COMMA = re.compile(r"(\d{1,15}|[1-9]\d{0,2}(\.\d{3})+),\d{1,20}")
_WHOLE = re.compile(r"(\d+|[1-9]\d{0,2}([,. '’])\d{3}(?:\2\d{3})*)(?:[.,]00?)?")
_EXPONENT = re.compile(r"([1-9])[.,](\d+)[eE]\+?(\d\d?)")


class Unreadable(ValueError):
    """Why a cell cannot be used, as a sentence."""

    def __init__(self, reason: Text) -> None:
        super().__init__(reason)
        self.reason = reason


class Ruined(Unreadable):
    """A number whose digits a spreadsheet has thrown away."""


def tidy(cell: str) -> str:
    """Without padding, invisible characters and the usual ways of writing nothing."""
    if not cell.isalnum():
        cell = " ".join((cell if cell.isprintable() else _INVISIBLE.sub("", cell)).split())
        if wrapped := _AS_TEXT.fullmatch(cell):
            cell = wrapped[1].strip()
    return "" if cell.lower() in _NOTHING else cell


def narrow(cell: str) -> str:
    """Full-width letters, digits and brackets as ordinary ones."""
    return unicodedata.normalize("NFKC", cell)


def quoted(cell: str) -> dict[str, str]:
    """The `value` of a message, short enough to read."""
    return {"value": cell if len(cell) <= 40 else f"{cell[:40]}…"}


def text(longest: int) -> Callable[[str], str]:
    def clean(cell: str) -> str:
        if len(cell) > longest:
            message = _("“%(value)s” is longer than %(longest)s characters.")
            raise Unreadable(message % {**quoted(cell), "longest": longest})
        return cell

    return clean


def unformatted(cell: str) -> str:
    """A whole number as it was before a spreadsheet made it 2021.0, 2,021, 2 021 or 2.021E+03."""
    number = narrow(cell).lstrip("'`")
    if number.isalnum():
        return number
    if whole := _WHOLE.fullmatch(number):
        return re.sub(r"\D", "", whole[1])
    if (short := _EXPONENT.fullmatch(number)) and len(short[2]) == int(short[3]):
        return short[1] + short[2]
    return number


def require_all_digits(number: str) -> None:
    if not number.isdigit() and re.fullmatch(r"\d([.,]\d+[eE]\+?|[eE]\+)\d+", number):
        raise Ruined(_("A spreadsheet has shortened this number to “%(value)s”.") % quoted(number))


def identifier(cell: str) -> str:
    """A student, staff or card number."""
    number = unformatted(cell)
    require_all_digits(number)
    if not re.fullmatch(r"[A-Za-z0-9][\w./@-]{0,63}", number, re.ASCII):
        raise Unreadable(_("“%(value)s” is not an ID number.") % quoted(cell))
    return number


def decimal(cell: str) -> Decimal:
    """A number as people write it: 1,234.50, 3,10, ¥8, (2.50) or 2.50-."""
    digits = _CURRENCY.sub("", narrow(cell)).lower().replace("−", "-").replace("–", "-").removeprefix("+")
    sign = ""
    if negative := re.fullmatch(r"-(.+)|(.+)-|\((.+)\)", digits):
        sign, digits = "-", negative[1] or negative[2] or negative[3]
    if _POINTED.fullmatch(digits):
        return Decimal(sign + digits.replace(",", ""))
    if _DECIMAL_COMMA.fullmatch(digits):
        return Decimal(sign + digits.replace(".", "").replace(",", "."))
    raise Unreadable(_("“%(value)s” is not a number.") % quoted(cell))
