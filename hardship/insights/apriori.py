"""Apriori and Ma 2020's balanced support. A set of rows is an integer, with one bit for each row."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import combinations, groupby
from math import prod
from statistics import fmean
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

Item = TypeVar("Item", bound=Hashable)


def rows_where(holds: ArrayLike) -> int:
    return int.from_bytes(np.packbits(np.asarray(holds, bool), bitorder="little").tobytes(), "little")


def frequent_sets(
    rows_of: Mapping[Item, int], min_count: int, max_size: int | None = None
) -> dict[tuple[Item, ...], int]:
    """How many rows hold each set that `min_count` of them hold. Items keep the order of `rows_of`."""
    counts: dict[tuple[Item, ...], int] = {}
    level: dict[tuple[Item, ...], int] = {(item,): rows for item, rows in rows_of.items()}
    while level := {items: rows for items, rows in level.items() if rows.bit_count() >= min_count}:
        counts |= {items: rows.bit_count() for items, rows in level.items()}
        if len(next(iter(level))) == max_size:
            break
        # Two frequent sets that differ only in their last item make a candidate.
        level = {
            (*first, second[-1]): level[first] & level[second]
            for _prefix, alike in groupby(level, key=lambda items: items[:-1])
            for first, second in combinations(alike, 2)
        }
    return counts


def balance_factors(categories: Iterable[Mapping[Item, int]]) -> dict[Item, float]:
    """For each item, the mean count of its category's labels ÷ its own count."""
    factors: dict[Item, float] = {}
    for category in categories:
        counts = {item: rows.bit_count() for item, rows in category.items() if rows}
        factors |= {item: fmean(counts.values()) / count for item, count in counts.items()}
    return factors


def balanced_support(support: float, items: Iterable[Item], factors: Mapping[Item, float]) -> float:
    """Our reading of a lost formula. It can grow with the set, so it ranks and cannot prune."""
    return support * prod(factors[item] for item in items)
