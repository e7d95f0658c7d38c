"""Resident identity numbers (GB 11643). The roster keeps only a keyed digest, to find a student by one."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Self

from django.utils.crypto import salted_hmac

from apps.tables.cleaning import narrow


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


@dataclass(frozen=True)
class NationalId:
    """A table's cell, without the number itself. The digest is empty if the cell holds no valid number."""

    digest: str
    label: str = field(compare=False)

    @classmethod
    def read(cls, cell: str) -> Self:
        number = re.sub(r"[\s'`]", "", narrow(cell)).upper()
        if not is_national_id(number):
            return cls("", "?")
        return cls(salted_hmac("national id", number, algorithm="sha256").hexdigest(), f"…{number[-4:]}")
