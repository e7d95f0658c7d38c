"""Money that the office itself has put on cards. However the card centre books it, it is no behaviour."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from itertools import accumulate

Credit = tuple[str, date, int]  # Student number, the day on which it was ordered, fen.

_sources: list[Callable[[], Iterable[Credit]]] = []


def register(source: Callable[[], Iterable[Credit]]) -> None:
    """Apps above this one say what they have paid, in `AppConfig.ready()`."""
    _sources.append(source)


def credited_amounts() -> list[tuple[str, int, date]]:
    """Each student, an amount that could be the office's, and the first day on which it could.

    Credits that wait to be collected can arrive as one row, so each run of them is an amount too.
    """
    by_student = defaultdict(list)
    for number, day, fen in sorted(credit for source in _sources for credit in source()):
        by_student[number].append((day, fen))
    since: dict[tuple[str, int], date] = {}
    for number, paid in by_student.items():
        for last, (day, _fen) in enumerate(paid):
            for amount in accumulate(fen for _day, fen in paid[last::-1]):
                since.setdefault((number, amount), day)
    return [(number, amount, day) for (number, amount), day in since.items()]
