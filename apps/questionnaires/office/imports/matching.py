"""Which of a form's questions a column is, and its cells as answers to that question."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from apps.questionnaires.definition import Form, Kind, Mark, Question, Words
from apps.questionnaires.office.imports.columns import Column
from apps.questionnaires.office.imports.inference import IMPORTED, MAX_OPTIONS, options_from
from apps.questionnaires.office.imports.spelling import (
    NO,
    YES,
    number,
    option_text,
    plain,
    plain_title,
    says_none,
)
from apps.tables.cleaning import narrow, unformatted

_SEPARATORS = re.compile("([┋;|,、])")
_NUMERALS = {"两": 2} | {numeral: value for value, numeral in enumerate("零一二三四五六七八九十")}


@dataclass(frozen=True)
class Match:
    column: Column
    question: Question

    @cached_property
    def answers(self) -> dict[str, Any]:
        """By cell. `None` where the cell does not fit the question, and `[]` where it says "none"."""
        return {cell: self._read(cell) for cell in self.column.counts}

    @cached_property
    def unfit(self) -> list[str]:
        return [cell for cell, answer in self.answers.items() if answer is None]

    @property
    def unfit_count(self) -> int:
        return sum(self.column.counts[cell] for cell in self.unfit)

    @property
    def cell_matches(self) -> list["Match"]:
        """Those that read the file's own columns, of which a question can have several."""
        return [self]

    def widened(self) -> "Match":
        """An imported question learns new options. So do special groups, since none may be lost."""
        question = self.question
        learns = question.options and (question.key.startswith(IMPORTED) or question.mark)
        if not learns or self.column.is_decoded:
            return self
        texts = {part for cell in self.unfit for part in self.column.parts(cell)}
        new = options_from(text for text in texts if self._read(text) is None)
        if (question.kind == Kind.CHOICE and self.column.separator) or len(
            question.options + new
        ) > MAX_OPTIONS:
            return self
        return Match(self.column, replace(question, options=question.options + new)) if new else self

    @cached_property
    def _options(self) -> dict[str, str]:
        options = self.question.options
        found = {plain(option.key): option.key for option in options}
        for key, spellings in (("yes", YES), ("no", NO)):
            found |= dict.fromkeys(spellings, key) if set(found.values()) == {"yes", "no"} else {}
        shortened = defaultdict(set)
        for option in options:
            for text in _wordings(option.label):
                shortened[_without_brackets(plain(text))].add(option.key)
        found |= {text: keys.pop() for text, keys in shortened.items() if len(keys) == 1}
        return found | {plain(text): each.key for each in options for text in _wordings(each.label)}

    def _read(self, cell: str) -> Any:
        match self.question.kind:
            case Kind.CHOICE:
                return self._option(cell)
            case Kind.MULTIPLE:
                return self._ticks(cell)
            case Kind.NUMBER | Kind.SCALE:
                return self._number(cell)
            case _ if self.question.mark in (Mark.NATIONAL_ID, Mark.PHONE):
                digits = re.sub(r"[\s'-]", "", unformatted(cell)).upper()
                return digits if re.fullmatch(r"\+?[\dA-Z]{6,30}", digits) else None
        return cell

    def _option(self, text: str) -> str | None:
        spellings = (plain(text), plain(option_text(text)), plain(option_text(text)).rstrip(".。"))
        return next(filter(None, map(self._options.get, spellings)), None)

    def _ticks(self, cell: str) -> list[str] | None:
        """An option's own wording may hold a separator, so the longest run of pieces that is one wins."""
        pieces, ticked, start = _SEPARATORS.split(narrow(re.sub("〖.*?〗", "", cell))), set(), 0
        while start < len(pieces):
            for end in range(min(len(pieces), start + 21), start, -2):
                if key := self._option("".join(pieces[start:end]).strip()):
                    ticked.add(key)
                    break
            else:
                if pieces[start].strip() and not says_none(pieces[start]):
                    return None
            start = end + 1
        return [option.key for option in self.question.options if option.key in ticked]

    def _number(self, cell: str) -> float | None:
        question, value = self.question, number(cell)
        if value is None and plain(cell) in NO:
            value = 0
        elif value is None and cell in _NUMERALS:
            value = _NUMERALS[cell]
        elif value is None and question.key.startswith(IMPORTED) and plain(cell) in YES:
            value = 1
        if value is None:
            return None
        if question.kind == Kind.SCALE:
            return value if value in question.steps else None
        too_low = question.minimum is not None and value < question.minimum
        too_high = question.maximum is not None and value > question.maximum
        return None if too_low or too_high or (question.whole and value % 1) else value


def questions_named(form: Form) -> defaultdict[str, list[Question]]:
    """By `plain_title`, the questions that a heading may be."""
    named = defaultdict(list)
    for question in form.questions.values():
        if question.kind not in (Kind.MEMBERS, Kind.ATTACHMENT):
            names = {plain_title(text) for text in (question.key, *_wordings(question.label))}
            # A heading may leave out the unit, but not give another.
            for name in names | set(map(_without_brackets, names)):
                named[name].append(question)
    return named


def matches(form: Form, columns: Sequence[Column], coded: Collection[Match] = ()) -> Iterator[Match]:
    """A column is a question if it has that wording or key and most of its answers fit, unless as `coded`."""
    named, taken = questions_named(form), set()
    barred = {(each.column.heading, each.question.key) for each in coded}
    for column in columns:
        for question in named[plain_title(column.heading)]:
            if (column.heading, question.key) in barred:
                continue
            found = Match(column, question)
            has_known_answer = len(found.unfit) < len(column.counts) or column.counts.total() < 10
            if question.key not in taken and (has_known_answer or question.mark):
                found = found.widened()
                if 2 * found.unfit_count <= column.counts.total() or column.is_decoded:
                    taken.add(question.key)
                    yield found
                    break


def _wordings(label: Words) -> list[str]:
    return [text for text in (label.zh, label.en) if text]


def _without_brackets(text: str) -> str:
    return re.sub(r"\(.*\)$", "", text) or text
