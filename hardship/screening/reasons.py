"""Why a student stands where they do, in figures that staff may see."""

from typing import Any

import numpy as np
import pandas as pd

from hardship.screening.features import CardFeatures
from hardship.vocabulary import Figure

FIGURES = [figure.value for figure in Figure]
MOST_REASONS = 4
# A figure is a reason only if the order follows it this closely across the campus (a correlation)...
MIN_BEARING = 0.15
# ...and the student is this far from their peers' median (a normal score: outside the middle fifth).
MIN_DIFFERENCE = 0.25


def peer_medians(cards: CardFeatures) -> pd.DataFrame:
    return cards.figures[FIGURES].groupby(cards.groups).median()


def give_reasons(cards: CardFeatures, rank: pd.Series) -> pd.Series:
    """Each student's strongest reasons, starting with those on the side that they came down on.

    A reason's weight is how far the student differs from their peers, times how closely this run's order
    follows that figure. Its direction is thus the run's own, never an assumption about hardship.
    """
    habits, values = cards.habits[FIGURES].to_numpy(), cards.figures[FIGURES].to_numpy()
    peers = peer_medians(cards).loc[cards.groups].to_numpy()
    neediness = rank.mean() - rank[cards.habits.index].to_numpy()
    spreads = np.maximum(habits.std(axis=0) * neediness.std(), 1e-9)
    bearing = neediness @ habits / len(habits) / spreads

    telling = (abs(bearing) >= MIN_BEARING) & (abs(habits) >= MIN_DIFFERENCE)
    # A small year group is ranked with the campus, but the sentence must hold against its own median.
    weights = np.where(telling & (np.sign(values - peers) == np.sign(habits)), bearing * habits, 0)
    against = (weights > 0) != (neediness >= 0)[:, None]
    order = np.lexsort((-abs(weights), against, weights == 0))[:, :MOST_REASONS]

    def reason(row: int, column: int) -> dict[str, Any]:
        return {
            "figure": FIGURES[column],
            "value": float(values[row, column]),
            "peers": float(peers[row, column]),
            "raises": bool(weights[row, column] > 0),
        }

    reasons = [[reason(row, each) for each in best if weights[row, each]] for row, best in enumerate(order)]
    return pd.Series(reasons, index=cards.habits.index)
