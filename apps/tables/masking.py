"""Hiding national IDs and phone numbers from those who only glance."""

import re
from collections.abc import Container

# As people write them: in groups, after a country code, in wide digits, or cut short by a quotation.
_PERSONAL_NUMBER = re.compile(
    r"""(?<!\d)(?<!\d\.)(?:
        \d{15,19}[XxＸｘ]? | \d{6}[ -]\d{8}[ -]\d{3}[\dXx] | \d{7,}(?=…)
        | (?:(?:00)?86[ -]?)?[1１][3-9３-９]\d[ -]?\d{4}[ -]?\d{4}
        | 0\d{2,3}[ )）-]{1,2}\d{3,4}[ -]?\d{4} | 0[1-9]\d{9,10} | (?<=\+)\d(?:[ -]?\d){8,14}
    )(?!\d)""",
    re.VERBOSE,
)
_NATIONAL_ID_LENGTH = 18


def masked(number: str) -> str:
    """Only the last four characters, and not even those of a short number."""
    shown = number[-4:] if len(number) > 8 else ""
    return "•" * (len(number) - len(shown)) + shown


def with_numbers_masked(text: str, student_numbers: Container[str] = ()) -> str:
    """Some universities' student numbers look just like mobile numbers, so those given are spared."""

    def shown(found: re.Match[str]) -> str:
        is_spared = found[0] in student_numbers and len(found[0]) != _NATIONAL_ID_LENGTH
        return found[0] if is_spared else masked(found[0])

    return _PERSONAL_NUMBER.sub(shown, text)
