"""From an order of students to suggested levels and to queues that fit an afternoon."""

from itertools import zip_longest

import numpy as np
import pandas as pd

from hardship.settings import Settings
from hardship.vocabulary import Flag, Pool

# On the forest's scale: MADs above the level's median.
MIN_UNLIKENESS = 2.0


def suggest_levels(rank: pd.Series, labels: pd.Series, levels: int) -> pd.Series:
    """Cut the order where each level would hold as many of the labelled students as it does on the list."""
    ranks = np.sort(rank[labels.index].to_numpy())
    suggested = pd.Series(0, index=rank.index)
    for level in range(1, levels + 1):
        if places := int((labels >= level).sum()):
            suggested[rank <= ranks[places - 1]] = level
    return suggested


def regrade(suggested: pd.Series, degree: pd.Series, labels: pd.Series, levels: int) -> pd.Series:
    """Among those with a suggested level, give the higher levels to the higher degrees."""
    recognised = suggested > 0
    by_degree = suggest_levels(-degree.where(recognised, -np.inf), labels, levels)
    return by_degree.clip(lower=labels[labels > 0].min()).where(recognised, 0)


def raise_flags(table: pd.DataFrame, settings: Settings) -> dict[Flag, pd.Index]:
    """`table` holds every student, those nearest the top of their pool first."""
    ranked = table[table["rank"].notna()]
    listed = ranked[ranked["listed_level"] > 0]
    shortfall = (listed["suggested_level"] - listed["listed_level"]).dropna()
    low = shortfall[shortfall > 0].sort_values(ascending=False, kind="stable").index
    # These are facts, not a model's opinion, so they are raised however many there are.
    faulty = table["contradicted"] | table["copies"].notna()
    unusual = table["oddness"][~faulty].dropna().sort_values(ascending=False, kind="stable").index

    places = round(settings.other_flags_share * (table["rank"].notna() | table["applied"]).sum())
    low, doubted, unusual = _take_turns([low, _doubted(listed, settings), unusual], places)
    return {
        Flag.OVERLOOKED: _overlooked(ranked, settings),
        Flag.LEVEL_LOW: low,
        Flag.SECOND_LOOK: doubted,
        Flag.CHECK_ANSWERS: table.index[faulty].union(unusual),
    }


def _take_turns(queues: list[pd.Index], places: int) -> list[pd.Index]:
    turns = zip_longest(*([number] * len(queue) for number, queue in enumerate(queues)))
    served = [number for turn in turns for number in turn if number is not None][:places]
    return [queue[: served.count(number)] for number, queue in enumerate(queues)]


def _doubted(listed: pd.DataFrame, settings: Settings) -> pd.Index:
    """Doubting a listed student can cost them their aid, so two methods must agree."""
    lower = (listed["suggested_level"] < listed["listed_level"]).fillna(False)
    unlike = listed["unlikeness"][lower & (listed["unlikeness"] > MIN_UNLIKENESS)]
    by_cards = (listed["suggested_level"] == 0).fillna(False) & ~listed["second_opinion"].fillna(False)
    by_cards &= (listed["pool"] == Pool.CARDS) & settings.second_look_from_cards
    return unlike.sort_values(ascending=False, kind="stable").index.append(listed.index[by_cards][::-1])


def _overlooked(ranked: pd.DataFrame, settings: Settings) -> pd.Index:
    """Each college and year group gets its share. Their fractions of a place go to the neediest next."""
    # While the committee has yet to see the applicants, their places go to the others.
    keys = ["college", "group", "pool"] if settings.list_complete else ["college", "group"]
    cells = ranked.groupby(keys, dropna=False).ngroup()
    quota = (settings.overlooked_share * cells.map(cells.value_counts())).round(9)
    eligible = (ranked["listed_level"] == 0) & ~ranked["excused"]
    if not settings.list_complete:
        eligible &= (ranked["label"].fillna(0) == 0) & ~ranked["applied"]
    # Where nearly everyone is listed, the few who are left need not look like them at all.
    eligible &= ranked["rank"] <= (ranked["rank"].groupby(ranked["pool"]).transform("size") + 1) // 2

    place = eligible.groupby(cells).cumsum()
    certain = ranked.index[eligible & (place <= quota)]
    runners_up = ranked.index[eligible & (place > quota) & (place < quota + 1)]
    spare = round((quota % 1).groupby(cells).first().sum())
    return certain.union(runners_up[:spare])
