"""Answer sheets with a column for each option, invented or read from a file. Needs only NumPy."""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LEVELS = 3
OPTIONS = np.tile([2, 3, 4, 5, 6], 5)  # Of each invented question.
PAIRS = 10
BANDS = 10


class Sheets(NamedTuple):
    answers: NDArray[np.float32]
    fields: NDArray[np.intp]  # Each column's question.
    levels: NDArray[np.intp]


def draw(size: int) -> Sheets:
    """Invented sheets, whose three levels depend on single answers and on pairs."""
    random, width = np.random.default_rng(0), OPTIONS.sum()
    ticked = random.integers(OPTIONS, size=(size, len(OPTIONS))) + OPTIONS.cumsum() - OPTIONS
    scores = random.normal(0, 0.3, (width, LEVELS))[ticked].sum(axis=1)
    together = random.normal(0, 0.5, (width, width, LEVELS))
    for _ in range(PAIRS):
        one, other = random.choice(len(OPTIONS), 2, replace=False)
        scores += together[ticked[:, one], ticked[:, other]]
    return _sheets(ticked, OPTIONS, (scores + random.gumbel(size=scores.shape)).argmax(axis=1))


def read(answers: Path) -> Sheets:
    """Shuffled, with the levels of the `committee.csv` beside them. Both files start with the student."""
    rows, listed = _rows(answers), {row[0]: row[1] for row in _rows(answers.with_name("committee.csv"))}
    students, *questions = np.random.default_rng(0).permutation(np.array(rows)).T
    chosen = np.column_stack([_choices(cells) for cells in questions])
    options = chosen.max(axis=0) + 1
    levels = np.unique([listed.get(student, "") for student in students], return_inverse=True)[1]
    return _sheets(chosen + options.cumsum() - options, options, levels)


def _rows(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))[1:]


def _choices(cells: NDArray[np.str_]) -> NDArray[np.intp]:
    """A number with many values is cut into bands. A blank is an option of its own."""
    names, chosen = np.unique(cells, return_inverse=True)
    try:
        numbers = np.where(cells == "", "nan", cells).astype(float)
    except ValueError:
        return chosen
    if len(names) <= BANDS:
        return chosen
    edges = np.nanquantile(numbers, np.arange(1, BANDS + 1) / BANDS)
    return np.unique(edges.searchsorted(numbers), return_inverse=True)[1]


def _sheets(ticked: NDArray[np.intp], options: NDArray[np.intp], levels: NDArray[np.intp]) -> Sheets:
    answers = np.zeros((len(ticked), options.sum()), np.float32)
    np.put_along_axis(answers, ticked, 1, axis=1)
    return Sheets(answers, np.repeat(np.arange(len(options)), options), levels)
