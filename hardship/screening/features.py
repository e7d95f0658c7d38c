"""Card behaviour as models see it: relative to the student's year group. Nothing here reads a label."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import ndtri
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from hardship.cards.behaviour import Behaviour

MIN_MEALS = 10
MIN_DAYS = 7
MIN_SHARE_OF_USUAL_MEALS = 0.1
# A smaller year group is compared with the whole campus.
MIN_PEERS = 30
TASTES = 64
# How much was seen of a student decides whether they are scored, never how.
AMOUNTS_OF_DATA = ["meals", "active_days", "active_term_days"]


@dataclass(frozen=True)
class CardFeatures:
    """Tables with the same rows: the students who have enough card data."""

    figures: pd.DataFrame  # As measured.
    habits: pd.DataFrame  # The figures as normal scores among peers; 0, the median, where unknown.
    tastes: pd.DataFrame  # The principal components of what they buy; 0, the mean, where unknown.
    groups: pd.Series  # Their year group's key.
    circles: csr_array  # Each row's friends among these rows.


def card_features(behaviour: Behaviour, groups: pd.Series, seed: int) -> CardFeatures | None:
    """None if nobody has enough data. The rows keep the order of `groups`."""
    figures = behaviour.figures.reindex(groups.index)
    usual_meals = figures["meals"].groupby(groups).transform("median")
    enough = (
        (figures["meals"] >= MIN_MEALS)
        & (figures["meals"] >= MIN_SHARE_OF_USUAL_MEALS * usual_meals)
        & (figures["active_days"] >= MIN_DAYS)
    )
    if not enough.any():
        return None
    figures, groups = figures[enough], groups[enough]
    rows = behaviour.figures.index.get_indexer(figures.index)
    tastes = _tastes(behaviour.items[rows], figures.index, seed)
    habits = figures.drop(columns=AMOUNTS_OF_DATA)
    return CardFeatures(
        figures,
        _among_peers(_normal_scores, habits, groups),
        _among_peers(_standardise, tastes, groups),
        groups,
        behaviour.circles[rows][:, rows],
    )


def _among_peers(
    scale: Callable[[pd.DataFrame], pd.DataFrame], table: pd.DataFrame, groups: pd.Series
) -> pd.DataFrame:
    few = groups.map(groups.value_counts()) < MIN_PEERS
    scaled = [scale(peers) for _, peers in table[~few].groupby(groups)]
    if few.any():
        scaled.append(scale(table)[few])
    return pd.concat(scaled).reindex(table.index)


def _normal_scores(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(ndtri((table.rank() - 0.5) / table.count())).fillna(0.0)


def _tastes(items: csr_array, students: pd.Index, seed: int) -> pd.DataFrame:
    if not items.nnz:
        return pd.DataFrame(index=students)
    baskets = normalize(items.astype(np.float64).log1p())
    components, sizes, _ = randomized_svd(baskets, min(TASTES, *items.shape), n_iter=3, random_state=seed)
    # An empty basket is unknown, not a taste of its own.
    known = np.where(items.sum(axis=1)[:, None] > 0, components * sizes, np.nan)
    return pd.DataFrame(known, index=students).add_prefix("taste_")


def _standardise(tastes: pd.DataFrame) -> pd.DataFrame:
    """One scale for all components, so that the faint ones stay faint and a penalty holds them back."""
    centred = (tastes - tastes.mean()).fillna(0.0)
    spread = np.sqrt((centred.to_numpy() ** 2).mean()) if centred.size else 0.0
    return centred / spread if spread > 1e-9 else centred * 0.0
