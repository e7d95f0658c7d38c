"""Why a student stands where they do, in figures that staff may see."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hardship.screening.features import CardFeatures
from hardship.screening.moves import FIGURES

MOST_REASONS = 4
# A median of fewer would say too much about single classmates.
MIN_PEERS_SHOWN = 10
# A reason must move a model's log odds this far...
MIN_PART = 0.05
# ...and a figure must be this far from the peers' median (a normal score: outside the middle fifth).
MIN_DIFFERENCE = 0.25


def peer_medians(cards: CardFeatures) -> pd.DataFrame:
    groups = cards.figures[FIGURES].groupby(cards.groups)
    return groups.median().where(groups.count() >= MIN_PEERS_SHOWN)


def strongest(weights: NDArray[np.float64], needy: NDArray[np.bool_]) -> list[list[int]]:
    """Each row's weightiest columns but for 0s, starting with those on the side that it came down on."""
    against = (weights > 0) != needy[:, None]
    order = np.lexsort((-abs(weights), against, weights == 0))[:, :MOST_REASONS]
    return [[each for each in best if weights[row, each]] for row, best in enumerate(order.tolist())]


def give_reasons(cards: CardFeatures, score: pd.Series, effects: NDArray[np.float64]) -> pd.Series:
    """`effects` holds, by student and figure, how much the score would fall at the peers' median."""
    habits, values = cards.habits[FIGURES].to_numpy(), cards.figures[FIGURES].to_numpy()
    peers = peer_medians(cards).loc[cards.groups].to_numpy()
    # A small year group is ranked with the campus, but the sentence must hold against its own median.
    true = np.isnan(peers) | (np.sign(values - peers) == np.sign(habits))
    weights = np.where(true & (abs(habits) >= MIN_DIFFERENCE), effects, 0.0)

    def reason(row: int, column: int) -> dict[str, Any]:
        return {
            "figure": FIGURES[column],
            "value": float(values[row, column]),
            "peers": None if np.isnan(peers[row, column]) else float(peers[row, column]),
            "raises": bool(weights[row, column] > 0),
        }

    chosen = strongest(weights, (score >= score.median()).to_numpy())
    return pd.Series([[reason(row, each) for each in best] for row, best in enumerate(chosen)], score.index)
