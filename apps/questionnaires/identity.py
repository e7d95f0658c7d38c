"""Phone numbers, and hiding a number from those who only glance at a form."""

import re


def is_phone(number: str) -> bool:
    """A mobile, a landline with its area code, or a number abroad."""
    return bool(re.fullmatch(r"1[3-9][0-9]{9}|0[0-9]{9,11}|\+(?!86)[0-9]{7,15}", number))


def masked(number: str) -> str:
    """Only the last four characters, and not even those of a short number."""
    shown = number[-4:] if len(number) > 8 else ""
    return "•" * (len(number) - len(shown)) + shown
