"""Marks, ranks and terms as registries write them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from apps.campus.imports.words import NO, YES, plain, vocabulary
from apps.tables.cleaning import Unreadable, decimal, quoted, unformatted
from apps.tables.phrases import phrase as _

# A word stands for the middle of its band. Those under "" say nothing of how well the student did.
_WORD_MARKS = vocabulary(
    {
        "95": "优秀 优 excellent A+ A",
        "90": "A-",
        "88": "B+",
        "85": "良好 良 good B",
        "80": "B-",
        "78": "C+",
        "75": "中等 中 fair average C",
        "70": "C-",
        "68": "D+",
        "65": "及格 D",
        "60": "D-",
        "50": "不及格 差 不合格 不通过 未通过 fail failed F",
        "": "合格 通过 缓考 缺考 旷考 免修 免考 作弊 违纪 取消资格 取消考试资格 未评教 未录入 无 "
        "pass passed P NP absent deferred exempt incomplete withdrawn W",
    }
)
_RESIT = re.compile("补|重修|重考|清考|缓考|resit|retake|repeat|make-?up")
_VOID = {"作废", "已作废", "无效", "void", "voided", "invalid"}
_VALID = {"正常", "有效", "未作废", "valid"}
_YEARS = re.compile(r"((?:19|20)\d\d)(?:[-~/—–至]((?:19|20)\d\d|\d\d(?!\d))(?!-\d\d))?(.*)")
_SEASONS = {"秋": 1, "autumn": 1, "fall": 1, "春": 2, "spring": 2, "夏": 3, "暑": 3, "summer": 3}
_ORDINALS = vocabulary({"1": "1 01 一 上", "2": "2 02 二 下", "3": "3 03 三 短 小"})
_FILLER = re.compile(r"学年度?|学期|年度?|第|季|semester|sem|term|\bs(?=\d)|[-.,/()]")


class Mark(NamedTuple):
    value: float | None
    label: str


class Rank(NamedTuple):
    place: int
    of: int | None

    def __str__(self) -> str:
        return f"{self.place}/{self.of}" if self.of else str(self.place)


def number_up_to(most: int) -> Callable[[str], float]:
    def clean(cell: str) -> float:
        # None of these reaches a thousand, so the comma in 3,125 is a decimal one.
        value = float(decimal(cell.removesuffix("分").removesuffix("%").replace(",", ".")))
        if not 0 <= value <= most:
            raise Unreadable(_("“%(value)s” is not between 0 and %(most)s.") % {**quoted(cell), "most": most})
        return value

    return clean


def mark(cell: str) -> Mark:
    if (word := _WORD_MARKS.get(plain(cell).replace("−", "-"))) is not None:
        return Mark(float(word), f"{cell} ({word})") if word else Mark(None, cell)
    value = number_up_to(100)(cell)
    return Mark(value, f"{value:g}")


def rank(cell: str) -> Rank:
    place, _slash, of = plain(cell).removeprefix("第").removesuffix("名").partition("/")
    parts = [unformatted(part) for part in ((place, of) if of else (place,))]
    numbers = [int(part) for part in parts if re.fullmatch(r"\d{1,9}", part)]
    if len(numbers) < len(parts) or numbers[0] < 1 or numbers != sorted(numbers):
        raise Unreadable(_("“%(value)s” is not a rank, such as 12/120.") % quoted(cell))
    return Rank(numbers[0], numbers[1] if of else None)


def is_resit(cell: str) -> bool:
    return bool(_RESIT.search(plain(cell)))


def is_void(cell: str) -> bool:
    word = plain(cell)
    if word not in YES | NO | _VOID | _VALID:
        raise Unreadable(_("“%(value)s” is neither yes nor no.") % quoted(cell))
    return word in YES | _VOID


def _in_full(cell: str | None) -> str:
    """With the centuries that “24-25-1” leaves out."""
    text = plain(unformatted(cell or ""))
    short = re.match(r"(\d\d)[-/](\d\d)(?!\d|[-/]\d\d)", text)
    return f"20{text}" if short and int(short[2]) == int(short[1]) + 1 else text


def term(year_cell: str | None, term_cell: str | None) -> str:
    """As `2024-2025-1`, or as `2024-2025` for a whole year. The term may span both cells."""
    own, academic = _in_full(term_cell), _in_full(year_cell)
    if not (own or academic):
        return ""
    is_split = not _YEARS.search(own)
    found = _YEARS.search(academic if is_split else own)
    if found:
        year = int(found[1])
        parts = (found.string[: found.start()], found[3], own if is_split else "")
        rest = "".join(_FILLER.sub("", part) for part in parts)
        is_span = found[2] is not None and (int(found[2]) - year) % 100 == 1
        if found[2] and not is_span:
            rest = found[2] + rest
        half = _SEASONS.get(rest) or int(_ORDINALS.get(rest, 0))
        # “2025春” and “2025上” name the calendar year, in which the spring is last year's second term.
        if not (is_span or is_split) and (rest in _SEASONS or rest in ("上", "下")):
            half = {"上": 2, "下": 1}.get(rest, half)
            year -= half > 1
        if half or not rest:
            return f"{year}-{year + 1}" + (f"-{half}" if half else "")
    cells = " ".join(filter(None, (year_cell, term_cell)))
    raise Unreadable(_("“%(value)s” is not a term, such as 2024-2025-1 or 2024秋.") % quoted(cells))
