"""Numbers whose leading zeros a spreadsheet has dropped, in this file or in the one that came before."""

from collections.abc import Iterable


class Zeros:
    def __init__(self, known: Iterable[str]) -> None:
        self._known = frozenset(known)
        self._by_digits: dict[str, str | None] = {}
        for number in self._known:
            digits = number.lstrip("0")
            self._by_digits[digits] = None if digits in self._by_digits else number

    def twin(self, number: str) -> str | None:
        """For an unknown number, the only known one that differs from it in leading zeros alone."""
        return None if number in self._known else self._by_digits.get(number.lstrip("0"))
