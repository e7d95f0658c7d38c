"""A survey export as one column for each question."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from apps.questionnaires.office.imports.spelling import JOINER, NO, YES, option_text, plain, title
from apps.tables.cleaning import tidy
from apps.tables.mapping import Layout
from apps.tables.marks import respelt_numbers
from apps.tables.reading import Reading, Row

# What the tool itself records. It is never stored.
_BOOKKEEPING = re.compile(
    r"序号|编号|答卷编号|用户id|所用时间|答题时长|(开始|结束)(答题)?时间|提交(答卷)?时间|提交者|来源(详情)?|"
    r"(来自)?ip(地址|address)?|地理位置.*|浏览器|操作系统|ua|id|no\.?|#|index|unnamed:\d+|respon(se|dent)id|"
    r"(start|end|completion|lastmodified|recorded)(time|date)|timestamp|(duration|timetaken)(\(.*\))?"
)
_BLANKS = frozenset({"(空)", "(跳过)", "（空）", "（跳过）", "(未填写)", "(skipped)", "(empty)"})
_CODED_BLANKS = frozenset({"-2", "-3"})  # 问卷星's, when it exports options by number.
_STEM_AND_OPTION = (
    re.compile(r"(.+?)[(（]((?:[^()（）]|[(（][^()（）]*[)）])+)[)）]"),
    re.compile(r"(.+?)\[(.+)\]"),
    re.compile(r"(.+?)(?: - |—|[/:：])(.+)"),
)


@dataclass(frozen=True)
class Column:
    heading: str
    cells: Sequence[str]  # One for each row, empty where there is no answer.
    options: tuple[str, ...] = ()  # Of a multiple choice that came as a column for each.
    is_decoded: bool = False  # It came as codes, so it can add no option.

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.cells))

    @property
    def title(self) -> str:
        return title(self.heading)

    @cached_property
    def separator(self) -> str | None:
        """What joins the ticks, if this looks like a multiple choice."""
        if self.options or any(JOINER in cell for cell in self.counts):
            return JOINER
        is_declared = re.search("多选|all that apply", self.heading, re.IGNORECASE)
        for separator in (";", "；", "|", ", ", "，", "、"):
            joined = [cell for cell in self.counts if separator in cell]
            parts = {part.strip() for cell in self.counts for part in cell.split(separator)} - {""}
            # Wording that merely holds a comma gives more parts than answers, or parts never seen alone.
            recurs = len(parts) < len(self.counts) and parts & self.counts.keys()
            is_closed = separator == ";" and all(cell.endswith(";") for cell in self.counts)
            if joined and (is_declared or recurs or is_closed):
                return separator
        return JOINER if is_declared else None

    def parts(self, cell: str) -> list[str]:
        parts = cell.split(self.separator) if self.separator else [cell]
        return list(filter(None, (option_text(part.strip()) for part in parts)))


def question_columns(layouts: Sequence[Layout], rows: Sequence[Row]) -> tuple[list[Column], list[str]]:
    """The questions, and the headings of the tool's own columns."""
    places = {id(layout): _free_places(layout) for layout in layouts}
    headings = list(dict.fromkeys(heading for found in places.values() for heading in found))
    own = [heading for heading in headings if _BOOKKEEPING.fullmatch(plain(heading))]
    blanks = _BLANKS | _CODED_BLANKS if "所用时间" in own else _BLANKS
    placed = [(row.cells, places[id(row.layout)]) for row in rows]
    columns = []
    for heading in headings:
        if heading not in own:
            raw = [cells[at[heading]] if heading in at else "" for cells, at in placed]
            clean = {cell: "" if tidy(cell) in blanks else tidy(cell) for cell in set(raw)}
            columns.append(Column(heading, [clean[cell] for cell in raw]))
    return list(_joined(columns)), own


def with_marks_settled(reading: Reading, columns: Sequence[Column]) -> list[Column]:
    respelt = respelt_numbers(reading, {column.heading: column.counts for column in columns})
    return [
        replace(column, cells=[respelt[column.heading].get(cell, cell) for cell in column.cells])
        for column in columns
    ]


def _free_places(layout: Layout) -> dict[str, int]:
    taken = layout.columns.values()
    return {heading: at for at, heading in enumerate(layout.headings) if heading and at not in taken}


def _as_option(column: Column) -> tuple[str, str] | None:
    """The question and the option, if the column says only whether one option was ticked."""
    for pattern in _STEM_AND_OPTION:
        if (found := pattern.fullmatch(column.heading)) and not found[2].isdigit():
            option = option_text(found[2].strip())
            ticks = YES | NO | {plain(option)}
            if all(plain(option_text(cell)) in ticks for cell in column.counts):
                return found[1].strip(), option
    return None


def _question_of(column: Column) -> object:
    if not (found := _as_option(column)):
        return id(column)
    # 问卷星 may word the question in its first option's column only, and give the others just its number.
    numbered = re.match(r"\d+、", found[0])
    return numbered[0] if numbered else found[0]


def _joined(columns: Sequence[Column]) -> Iterator[Column]:
    for _question, group in groupby(columns, _question_of):
        together = list(group)
        named = list(filter(None, map(_as_option, together)))
        options = tuple(option for _stem, option in named)
        # Under a shared note, such as "(1 = yes)", they are separate questions.
        if len(set(options)) < max(2, len(together)):
            yield from together
            continue
        ticks = []
        for option, column in zip(options, together, strict=True):
            ticked = {cell for cell in column.counts if plain(cell) not in NO}
            ticks.append([option if cell in ticked else "" for cell in column.cells])
        yield Column(
            named[0][0], [JOINER.join(filter(None, row)) for row in zip(*ticks, strict=True)], options
        )
