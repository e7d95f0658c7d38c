"""The university's calendar: 275 days of term, from September to July."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

DAY = 24 * 60 * 60

# As (month, day).
AUTUMN_BEGINS, AUTUMN_ENDS = (9, 1), (1, 15)
SPRING_BEGINS, SPRING_ENDS = (2, 22), (7, 9)

# The days that are simulated past the export's end, for the sample upload.
FOLLOWING_DAYS = 14


@dataclass(frozen=True)
class Calendar:
    """The days of the card export, followed by those of the sample upload."""

    last_day: date
    exported_days: int
    chosen_year: int | None = None

    @cached_property
    def dates(self) -> list[date]:
        offsets = range(1 - self.exported_days, FOLLOWING_DAYS + 1)
        return [self.last_day + timedelta(offset) for offset in offsets]

    @cached_property
    def in_term(self) -> NDArray[np.bool_]:
        return np.array([_in_term(day) for day in self.dates])

    @cached_property
    def year(self) -> int:
        """When the round's academic year began: unless chosen, the one that holds most of the export."""
        years = Counter(_academic_year(day) for day in self.dates[: self.exported_days])
        return self.chosen_year or years.most_common(1)[0][0]

    @property
    def round_name(self) -> str:
        return f"{self.year}-{self.year + 1}"

    def arrival_day(self, entry_year: int) -> int:
        return (date(entry_year, *AUTUMN_BEGINS) - self.dates[0]).days

    def examined_terms(self) -> list[tuple[int, int]]:
        """The latest three terms that were over by the last day, as (academic year, 1 or 2)."""
        return [
            (year, half)
            for year in range(self.year - 2, self.year + 1)
            for half, end in enumerate((AUTUMN_ENDS, SPRING_ENDS), start=1)
            if date(year + 1, *end) <= self.last_day
        ][-3:]


def _academic_year(day: date) -> int:
    return day.year if (day.month, day.day) >= AUTUMN_BEGINS else day.year - 1


def _in_term(day: date) -> bool:
    when = (day.month, day.day)
    return when >= AUTUMN_BEGINS or when <= AUTUMN_ENDS or SPRING_BEGINS <= when <= SPRING_ENDS
