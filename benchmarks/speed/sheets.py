"""Invented answer sheets, whose three levels depend on single answers and on pairs. Needs only NumPy."""

import numpy as np
from numpy.typing import NDArray

LEVELS = 3
OPTIONS = np.tile([2, 3, 4, 5, 6], 5)  # Of each question.
FIELDS = np.repeat(np.arange(len(OPTIONS)), OPTIONS)
PAIRS = 10


def draw(size: int) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """A column for each option, and each sheet's level."""
    random = np.random.default_rng(0)
    ticked = random.integers(OPTIONS, size=(size, len(OPTIONS))) + OPTIONS.cumsum() - OPTIONS
    scores = random.normal(0, 0.3, (len(FIELDS), LEVELS))[ticked].sum(axis=1)
    together = random.normal(0, 0.5, (len(FIELDS), len(FIELDS), LEVELS))
    for _ in range(PAIRS):
        one, other = random.choice(len(OPTIONS), 2, replace=False)
        scores += together[ticked[:, one], ticked[:, other]]
    answers = np.zeros((size, len(FIELDS)), np.float32)
    np.put_along_axis(answers, ticked, 1, axis=1)
    return answers, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
