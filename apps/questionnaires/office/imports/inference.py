"""Making a question out of a column that the form does not have."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from apps.accounts.digests import digest
from apps.questionnaires.definition import CHINESE, Kind, Mark, Option, Question, Words
from apps.questionnaires.office.imports.columns import Column
from apps.questionnaires.office.imports.spelling import NO, YES, number, plain, plain_title, says_none
from apps.questionnaires.office.sensitive import Concern, concern_in_column

IMPORTED = "column_"  # Starts the key of such a question.
MAX_OPTIONS = 60


def options_from(texts: Iterable[str]) -> tuple[Option, ...]:
    """Keys come from the wording, so that the same answer has the same key in every file and round."""
    found: dict[str, Option] = {}
    for text in sorted(texts, key=_natural):
        found.setdefault(plain(text), Option(digest(plain(text))[:8], Words.of(text)))
    return tuple(found.values())


def infer(
    column: Column, level_names: Collection[str], taken: Collection[str]
) -> tuple[Question, Concern | None]:
    ticks = Counter(dict.fromkeys(column.options, 0))
    is_number = _is_number(column)
    for cell, count in column.counts.items():
        for part in [cell] if is_number else column.parts(cell):
            ticks[part] += count
    concern = concern_in_column(column.title, ticks, level_names)
    is_special = not is_number and bool(re.search("特殊群体|special group", column.title, re.IGNORECASE))
    is_special = is_special and not all(plain(text) in YES | NO for text in ticks)
    # Options are shown to whoever fills in the form, so nobody's name or story may become one.
    if concern in (Concern.IDENTITY, Concern.FREE_TEXT) and not column.options:
        kind = Kind.TEXT
    elif is_number:
        kind = Kind.NUMBER
    elif not column.options and _is_free_text(ticks):
        kind, concern = Kind.TEXT, concern or Concern.FREE_TEXT
    else:
        kind = Kind.MULTIPLE if column.separator or is_special else Kind.CHOICE
    mark = Mark.SPECIAL_GROUPS if is_special and kind == Kind.MULTIPLE else None
    texts = [text for text in ticks if not (mark and says_none(text))]
    key = IMPORTED + digest([plain_title(column.heading), kind])[:10]
    while key in taken:
        key += "_"
    question = Question(
        key,
        kind,
        Words.of(column.title),
        options=options_from(texts) if kind in (Kind.CHOICE, Kind.MULTIPLE) else (),
        maximum=5000 if kind == Kind.TEXT else None,
        for_models=concern is None,
        mark=mark,
    )
    return question, concern


def _is_number(column: Column) -> bool:
    """Nine in ten answers are numbers. Among several different numbers, no and yes stand for 0 and 1."""
    numbers = {cell for cell in column.counts if number(cell) is not None}
    if len(numbers) > 2:
        numbers |= {cell for cell in column.counts if plain(cell) in YES | NO}
    others = column.counts.keys() - numbers
    # "5 or more" is an answer, and the one that matters most: beside a few numbers it makes them options.
    if column.options or (len(column.counts) <= 15 and any(re.search(r"\d", cell) for cell in others)):
        return False
    share = sum(column.counts[cell] for cell in numbers) / column.counts.total()
    return share >= 0.9 or (share > 0.5 and len(numbers) > 15)


def _is_free_text(ticks: Counter[str]) -> bool:
    once = [text for text, count in ticks.items() if count == 1]
    is_story = any(len(text) + 3 * len(CHINESE.findall(text)) > 100 for text in once)
    return not 0 < len(ticks) <= MAX_OPTIONS or is_story or len(once) > max(7, len(ticks) / 2)


def _natural(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text)
