"""Matching the words in cells, and asking about those that nobody could be sure of."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from apps.accounts.refusal import Refusal
from apps.tables.cleaning import narrow, quoted
from apps.tables.phrases import Text
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading

YES = frozenset({"是", "yes", "y", "true", "1", "√", "✓"})
NO = frozenset({"否", "no", "n", "false", "0", "×"})
MOST_QUESTIONS = 12


@lru_cache(4096)
def plain(text: str) -> str:
    """What two spellings of a name or word share, whatever their case, width, spacing and full stop."""
    return re.sub(r"[\s_]|[.。]$", "", narrow(text)).casefold()


def vocabulary(meanings: Mapping[str, str]) -> dict[str, str]:
    """Each word's meaning, from each meaning's words with spaces between."""
    return {plain(word): meaning for meaning, words in meanings.items() for word in words.split()}


def ask_meanings(
    reading: Reading, key: str, words: Collection[str], choices: Mapping[str, Text]
) -> dict[str, str]:
    """Ask what each word in the field `key` means. The question's key is `KEY:WORD`."""
    heading = next((layout.heading(key) for layout in reading.layouts if key in layout.columns), key)
    if len(words) > MOST_QUESTIONS:
        message = _(
            "Column “%(column)s” has %(count)s different values that are not understood, such as "
            "“%(value)s”. Check that it is the right column."
        )
        raise Refusal(message % {"column": heading, "count": len(words), **quoted(min(words))})
    text = _("What does “%(value)s” mean in column “%(column)s”?")
    return {
        word: reading.ask(f"{key}:{word}", text % {"column": heading, **quoted(word)}, choices)
        for word in sorted(words)
    }
