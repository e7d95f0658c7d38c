"""The duelist algorithm over bit strings, plain or with Xu 2022's four improvements."""

from collections.abc import Callable, Generator, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.bool_]

DUELISTS = 12
LUCK = 0.1
LEARNING = 0.6  # The chance that a loser copies each of its teacher's bits.
INNOVATIONS = 2  # How many bits a winner flips, on average.
NEIGHBOURS = 4  # Tried around the champion in each round of the chaotic search.


def duel(
    cost: Callable[[Bits], float], length: int, evaluations: int, rng: np.random.Generator, *, improved: bool
) -> Bits:
    """The cheapest string seen in exactly `evaluations` calls of `cost`, which must not be negative."""
    tournament = _Tournament(length, evaluations, rng, improved).candidates()
    candidate = best = next(tournament)
    lowest = np.inf
    for _ in range(evaluations):
        value = cost(candidate)
        if value < lowest:
            best, lowest = candidate.copy(), value
        candidate = tournament.send(value)
    return best


def chaos(rng: np.random.Generator) -> Iterator[float]:
    """The logistic map x ← 4x(1 − x). Its values crowd near 0 and 1, so each is spread evenly over (0, 1)."""
    x = 0.0
    while True:
        # Rounding can drop the map onto a fixed point.
        x = rng.uniform(0.01, 0.99) if x in (0, 0.75, 1) else 4 * x * (1 - x)
        yield float(2 / np.pi * np.arcsin(np.sqrt(x)))


class _Tournament:
    """Yields each string that it wants judged, and is sent its cost."""

    def __init__(self, length: int, evaluations: int, rng: np.random.Generator, improved: bool) -> None:
        self.length, self.evaluations, self.rng, self.improved = length, evaluations, rng, improved
        self.chaos = chaos(rng)
        size = DUELISTS * length
        # First improvement: a chaotic start.
        draws = np.fromiter(self.chaos, float, size) if improved else rng.random(size)
        self.duelists = draws.reshape(DUELISTS, length) > 0.5
        self.costs = np.full(DUELISTS, np.inf)
        self.spent = 0

    def candidates(self) -> Generator[Bits, float, None]:
        changed = np.arange(DUELISTS)
        while True:
            for at in changed:
                self.costs[at] = yield from self._judge(self.duelists[at])
            champion, worst = self.costs.argmin(), self.costs.argmax()
            self.duelists[worst], self.costs[worst] = yield from self._pupil(int(champion))
            changed = self._fight()

    def _judge(self, bits: Bits) -> Generator[Bits, float, float]:
        self.spent += 1
        return (yield bits)

    def _pupil(self, champion: int) -> Generator[Bits, float, tuple[Bits, float]]:
        """The champion's copy replaces the worst. Fourth improvement: its best chaotic neighbour does."""
        if not self.improved:
            return self.duelists[champion], float(self.costs[champion])
        tried = []
        for _ in range(NEIGHBOURS):
            neighbour = self.duelists[champion].copy()
            places = [min(int(x * self.length), self.length - 1) for x in islice(self.chaos, INNOVATIONS)]
            neighbour[places] ^= True
            tried.append((neighbour, (yield from self._judge(neighbour))))
        return min(tried, key=lambda each: each[1])

    def _fight(self) -> NDArray[np.intp]:
        """All but the two best pair off. Returns those who fought."""
        # Second improvement: luck shrinks. The paper's formula is lost; ours is linear, with the same mean.
        luck = 2 * LUCK * (1 - self.spent / self.evaluations) if self.improved else LUCK
        form = self.costs * (1 - luck * self.rng.random(DUELISTS))
        fighters = self.rng.permutation(self.costs.argsort(kind="stable")[2:])
        first, second = np.split(fighters, 2)
        first_wins = form[first] <= form[second]
        winners, losers = np.where(first_wins, first, second), np.where(first_wins, second, first)
        teachers = self._roulette(winners) if self.improved else winners
        learnt = self.rng.random((len(losers), self.length)) < LEARNING
        self.duelists[losers] = np.where(learnt, self.duelists[teachers], self.duelists[losers])
        self.duelists[winners] ^= self.rng.random((len(winners), self.length)) < INNOVATIONS / self.length
        return fighters

    def _roulette(self, winners: NDArray[np.intp]) -> NDArray[np.intp]:
        """Third improvement: a loser learns from any winner, the likelier the lower its cost."""
        weights = 1 / (self.costs[winners] + 1e-12)
        return self.rng.choice(winners, len(winners), p=weights / weights.sum())
