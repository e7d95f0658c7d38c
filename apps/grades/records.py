"""The two things that a row of grades can be. A term is written `2024-2025-1`, or is empty if unknown."""

from typing import NamedTuple


class Attempt(NamedTuple):
    term: str
    course: str
    credit: float | None
    mark: float | None  # Out of 100. A bare pass or an absence has none.
    grade_point: float | None
    is_resit: bool
    is_void: bool


class Summary(NamedTuple):
    term: str
    average: float | None
    gpa: float | None
    rank: int | None
    rank_of: int | None
    rank_among: str  # One of `Peers`, or empty.
