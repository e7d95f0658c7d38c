"""Resident identity numbers (GB 11643) and phone numbers."""

import re
from datetime import date


def is_national_id(number: str) -> bool:
    if not re.fullmatch(r"[1-9][0-9]{16}[0-9X]", number):
        return False
    try:
        date.fromisoformat(number[6:14])
    except ValueError:
        return False
    # ISO 7064 MOD 11-2.
    digits = (10 if digit == "X" else int(digit) for digit in reversed(number))
    return sum(digit << place for place, digit in enumerate(digits)) % 11 == 1


def is_phone(number: str) -> bool:
    """A mobile, a landline with its area code, or a number abroad."""
    return bool(re.fullmatch(r"1[3-9][0-9]{9}|0[0-9]{9,11}|\+(?!86)[0-9]{7,15}", number))


def masked(number: str) -> str:
    """Only the last four characters, and not even those of a short number."""
    shown = number[-4:] if len(number) > 8 else ""
    return "•" * (len(number) - len(shown)) + shown
