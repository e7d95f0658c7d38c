"""How each card holder lives. Hardship shows in it only faintly, as it does on a real campus."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .academic_year import Calendar
from .people import LEVEL_NAMES, Campus

# Every habit depends on hardship through thrift alone, so this correlation caps what any model can learn.
THRIFT_FOLLOWS_HARDSHIP = 0.61
LIVING_OFF_CAMPUS = 0.02
CARDS_LOST_A_DAY = 0.0001
FIRST_CARD = 600001
STUDENT_DAYS_PER_BLOCK = 40_000


@dataclass(frozen=True)
class Holders:
    """Everyone with a card, students before staff. `habits` has a row for each."""

    habits: pd.DataFrame

    def blocks(self, days: int) -> Iterator[pd.DataFrame]:
        """As many holders at a time as keeps memory flat, however many there are and however long."""
        size = math.ceil(STUDENT_DAYS_PER_BLOCK / days)
        for start in range(0, len(self.habits), size):
            yield self.habits.iloc[start : start + size]


def make_holders(campus: Campus, calendar: Calendar, rng: np.random.Generator) -> Holders:
    staff = len(campus.staff)
    size = len(campus.students) + staff
    thrift = _correlated(np.pad(campus.hardship, (0, staff)), THRIFT_FOLLOWS_HARDSHIP, rng)

    def habit(median: float, spread: float, follows_thrift: float) -> NDArray[np.float64]:
        """Log-normal between holders; `spread` is in logs."""
        return median * np.exp(spread * _correlated(thrift, follows_thrift, rng))

    is_student = np.arange(size) < len(campus.students)
    presence = np.where(rng.random(size) < LIVING_OFF_CAMPUS, 0.01, rng.beta(18, 0.8, size))
    arrivals = [calendar.arrival_day(student.school_class.entry_year) for student in campus.students]
    cards = FIRST_CARD + rng.permutation(size)
    habits = {
        "number": [each.number for each in campus.students] + [each.number for each in campus.staff],
        "card": cards,
        "second_card": cards + size,
        "card_lost_on": rng.geometric(CARDS_LOST_A_DAY, size),
        "arrival_day": arrivals + [0] * staff,
        "term_presence": np.where(is_student, presence, 0.2),
        "vacation_presence": presence * np.minimum(habit(0.165, 0.95, 0.55), 0.9),
        "appetite": habit(1.0, 0.7, 0.45),
        "breakfast_appetite": habit(1.0, 0.6, 0.1),
        "meal_fen": habit(735, 0.225, -0.72),
        "errands": habit(1.0, 0.4, 0.0),
        "shop_fen": habit(800, 0.4, -0.4),
        "hours_late": rng.normal(0, 0.2, size),
        "eats_halal": rng.random(size) < 0.03,
        "usual_window": rng.integers(0, 100, size),
        "subsidised": (np.pad(campus.levels, (0, staff)) == len(LEVEL_NAMES)) & (rng.random(size) < 0.5),
    }
    return Holders(pd.DataFrame(habits))


def _correlated(score: NDArray[np.float64], by: float, rng: np.random.Generator) -> NDArray[np.float64]:
    return by * score + math.sqrt(1 - by**2) * rng.standard_normal(len(score))
