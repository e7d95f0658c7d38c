"""What an import says. It is kept in every language, since a colleague may read what cron imported."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.functional import Promise

Text = str | Promise


class Phrase(Promise):
    """Text that is worded when it is shown or stored. Unlike Django's lazy text, it stays lazy after `%`."""

    def __init__(self, word: Callable[..., object], *arguments: object) -> None:
        self._word = partial(word, *arguments)

    def __str__(self) -> str:
        return str(self._word())

    def __mod__(self, values: object) -> "Phrase":
        return Phrase(lambda: str(self) % values)


def phrase(message: str) -> Phrase:
    """Import this as `_`, so that `makemessages` finds its messages."""
    return Phrase(translation.gettext, message)


def joined(separator: object, parts: Iterable[object]) -> Phrase:
    held = list(parts)
    return Phrase(lambda: str(separator).join(map(str, held)))


def wordings(value: object) -> dict[str, Any]:
    """By language, the value as JSON data."""
    found = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found[language] = json.loads(json.dumps(value, default=str))
    return found


def in_every_language(value: object) -> Any:
    """As JSON data, in which each text that differs between languages is a dictionary by language."""
    return _merged(wordings(value))


def in_own_language(stored: Any) -> Any:
    """What `in_every_language` was given, in the reader's language."""
    if isinstance(stored, list):
        return [in_own_language(each) for each in stored]
    if not isinstance(stored, dict):
        return stored
    if "en" in stored:
        return stored.get(translation.get_language(), stored["en"])
    return {key: in_own_language(each) for key, each in stored.items()}


def _merged(versions: dict[str, Any]) -> Any:
    first, *others = versions.values()
    if all(other == first for other in others):
        return first
    if isinstance(first, list):
        return [_merged(dict(zip(versions, each, strict=True))) for each in zip(first, *others, strict=True)]
    if isinstance(first, dict):
        return {key: _merged({language: each[key] for language, each in versions.items()}) for key in first}
    return versions
