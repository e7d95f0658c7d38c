"""The arithmetic of sharing out: integers only, and no database."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import TypeVar

K = TypeVar("K")


class Side(Enum):
    INSIDE = auto()
    TIED = auto()
    OUTSIDE = auto()


def apportion(total: int, weights: Mapping[K, int], floors: Mapping[K, int]) -> dict[K, int]:
    """Shares in proportion, by largest remainders, none under its floor. The floors must fit the total."""
    if not any(weights.values()):
        weights = dict.fromkeys(weights, 1)
    whole = sum(weights.values())
    shares = {key: total * weight // whole for key, weight in weights.items()}
    by_remainder = sorted(weights, key=lambda key: (-(total * weights[key] % whole), -weights[key]))
    for key in by_remainder[: total - sum(shares.values())]:
        shares[key] += 1
    short = {key: floors[key] for key in weights if shares[key] < floors.get(key, 0)}
    if not short:
        return shares
    others = {key: weight for key, weight in weights.items() if key not in short}
    return short | apportion(total - sum(short.values()), others, floors)


def places_for(levels: Iterable[tuple[int, int]], left: int) -> Iterator[int]:
    """How many of each level get an award, given each one's cost and head count, the highest first."""
    for cost, count in levels:
        yield min(count, left // cost)
        # A lower level never passes a higher one just because its tier is cheaper.
        left = max(left - cost * count, 0)


def sides(points: Sequence[float | None], places: int) -> list[Side]:
    """Where each student of one level stands. A student is inside or outside only if no order could differ.

    Having no points is unknown, not low: such a student might belong anywhere in the level.
    """
    known = sorted(each for each in points if each is not None)

    def side(own: float | None) -> Side:
        best = 1 if own is None else len(known) - bisect_right(known, own) + 1
        worst = len(points) - (0 if own is None else bisect_left(known, own))
        return Side.INSIDE if worst <= places else Side.OUTSIDE if best > places else Side.TIED

    return [side(own) for own in points]
