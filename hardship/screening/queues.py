"""From an order of students to suggested levels and to queues that fit an afternoon."""

import numpy as np
import pandas as pd

from hardship.settings import Settings
from hardship.vocabulary import Flag


def suggest_levels(rank: pd.Series, labels: pd.Series, levels: int) -> pd.Series:
    """Cut the order where each level would hold as many of the labelled students as it does on the list."""
    ranks = np.sort(rank[labels.index].to_numpy())
    suggested = pd.Series(0, index=rank.index)
    for level in range(1, levels + 1):
        if places := int((labels >= level).sum()):
            suggested[rank <= ranks[places - 1]] = level
    return suggested


def raise_flags(ranked: pd.DataFrame, settings: Settings) -> dict[Flag, pd.Index]:
    """`ranked` holds the scored students, neediest first, with their suggested level and second opinion."""
    listed = ranked[ranked["listed_level"] > 0]
    shortfall = (listed["suggested_level"] - listed["listed_level"]).dropna()
    low = shortfall[shortfall > 0].sort_values(ascending=False, kind="stable").index
    # Doubting a listed student can cost them their aid, so k-means must not disagree.
    doubted = (listed["suggested_level"] == 0).fillna(False) & ~listed["second_opinion"].fillna(False)
    unlike = listed.index[doubted & settings.second_look_from_cards][::-1]

    places = round(settings.other_flags_share * len(ranked))
    low = low[: places - min(len(unlike), places // 2)]
    return {
        Flag.OVERLOOKED: _overlooked(ranked, settings),
        Flag.LEVEL_LOW: low,
        Flag.SECOND_LOOK: unlike[: places - len(low)],
    }


def _overlooked(ranked: pd.DataFrame, settings: Settings) -> pd.Index:
    """Each college and year group gets its share. Their fractions of a place go to the neediest next."""
    cells = ranked.groupby(["college", "group"], dropna=False).ngroup()
    quota = (settings.overlooked_share * cells.map(cells.value_counts())).round(9)
    eligible = (ranked["listed_level"] == 0) & ~ranked["excused"]
    if not settings.list_complete:
        eligible &= ranked["label"].fillna(0) == 0
    # Where nearly everyone is listed, the few who are left need not look like them at all.
    eligible &= ranked["rank"] <= (len(ranked) + 1) // 2

    place = eligible.groupby(cells).cumsum()
    certain = ranked.index[eligible & (place <= quota)]
    runners_up = ranked.index[eligible & (place > quota) & (place < quota + 1)]
    spare = round((quota % 1).groupby(cells).first().sum())
    return certain.union(runners_up[:spare])
