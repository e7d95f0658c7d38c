"""Columns that give an option's number, where the form has its wording."""

import re
from collections.abc import Sequence
from dataclasses import replace

from apps.questionnaires.definition import Form, Words
from apps.questionnaires.office.imports.columns import Column
from apps.questionnaires.office.imports.matching import Match, questions_named
from apps.questionnaires.office.imports.spelling import JOINER, plain, plain_title
from apps.tables.phrases import Phrase, joined
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading

_CODE = re.compile(r"\d{1,2}(?!\d)|(?<![a-z])[a-z](?![a-z])")
_CODES = re.compile(rf"({_CODE.pattern})(\.0|([┋;|,、]({_CODE.pattern}))*;?)")


def coded_columns(form: Form, columns: Sequence[Column]) -> list[Match]:
    """Those worded like a question with options, whose cells are all such codes as 2, 1┋3 or B."""
    named, found = questions_named(form), []
    for column in columns:
        if column.counts and all(_CODES.fullmatch(plain(cell)) for cell in column.counts):
            found += [Match(column, each) for each in named[plain_title(column.heading)][:1] if each.options]
    found = [each for each in found if _may_be_codes(each)]
    if not any(each.unfit for each in found):
        return []
    # Beside 0, 1 is "yes". In a file of codes it is the first option.
    return [each for each in found if each.unfit or each.column.counts.keys() == {"1"}]


def decoded(reading: Reading, coded: Sequence[Match]) -> dict[str, Column]:
    """By heading, the columns in the options' words. Empty if the office says that the order differs."""
    text = _(
        "The file gives codes in place of the options' wording. Do they follow the order of this round's "
        "form? If you are not sure, export the file again with options as text. %(orders)s"
    )
    choices = {"order": _("Yes, in every such column"), "skip": _("No, leave those columns out")}
    orders = joined(" ", (Phrase(_order, each) for each in coded))
    if reading.ask("codes", text % {"orders": orders}, choices) == "skip":
        return {}
    return {each.column.heading: _in_words(each) for each in coded}


def _may_be_codes(match: Match) -> bool:
    """Not where the options are numbers too, nor where no cell is an option's place, as with F and M."""
    options = match.question.options
    if any(_CODES.fullmatch(plain(str(option.label))) for option in options):
        return False
    return bool(match.question.mark) or any(_places(cell)[0] <= len(options) for cell in match.column.counts)


def _places(cell: str) -> list[int]:
    codes = _CODE.findall(plain(cell).removesuffix(".0"))
    return [int(code) if code.isdigit() else ord(code) - ord("a") + 1 for code in codes]


def _order(match: Match) -> str:
    options = (f"{place} = {each.label}" for place, each in enumerate(match.question.options, start=1))
    return f"[{match.question.label}: {str(Words('，', ', ')).join(options)}]"


def _in_words(match: Match) -> Column:
    """A code past the last option stays as it is, and so is reported as not fitting."""
    keys = {place: each.key for place, each in enumerate(match.question.options, start=1)}
    words = {
        cell: JOINER.join(keys.get(place, str(place)) for place in _places(cell))
        for cell in match.column.counts
    }
    return replace(match.column, cells=[words.get(cell, "") for cell in match.column.cells], is_decoded=True)
