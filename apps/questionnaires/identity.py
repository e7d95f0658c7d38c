"""Phone numbers."""

import re


def is_phone(number: str) -> bool:
    """A mobile, a landline with its area code, or a number abroad."""
    return bool(re.fullmatch(r"1[3-9][0-9]{9}|0[0-9]{9,11}|\+(?!86)[0-9]{7,15}", number))
