"""Which sheets teach the answer models, and with which labels."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hardship.screening.answers import Answers
from hardship.screening.crossfit import UNTAUGHT, can_learn
from hardship.screening.oddities import find_oddities
from hardship.screening.sheets import Encoded, encode, kind, tidy

# Earlier sheets teach only if they ask this share of today's questions.
MIN_SHARED_QUESTIONS = 0.5

Source = Literal["this_round", "earlier_round", "earlier_list"]


@dataclass(frozen=True)
class Lessons:
    """This round's sheets, then the earlier round's if those teach. A student may so have two rows."""

    source: Source
    students: pd.Index
    encoded: Encoded
    levels: NDArray[np.int64]  # `UNTAUGHT` for a row that is only scored.
    prompted: NDArray[np.bool_]
    trusted: NDArray[np.bool_]  # Not odd.


def find_lessons(
    sheets: pd.DataFrame, oddities: pd.DataFrame, answers: Answers, roster: pd.DataFrame, seed: int
) -> Lessons | None:
    """None if there is too little to learn from."""

    def lessons(source: Source, rows: pd.DataFrame, labels: pd.Series, odd: pd.DataFrame) -> Lessons | None:
        """`labels` are those of the last rows."""
        # A leaver is no longer on the roster, and teaches all the same.
        labels = labels.where(roster["assessed"].reindex(labels.index, fill_value=True))
        prompted = roster["prompted"].reindex(labels.index, fill_value=False)
        trusted = odd.loc[labels.index, ["copies", "oddness"]].isna().all(axis=1)
        if not can_learn(labels.dropna(), prompted, seed, trusted):
            return None
        encoded, before = encode(rows), (len(rows) - len(labels), 0)
        levels = np.pad(labels.fillna(UNTAUGHT).to_numpy(np.int64), before, constant_values=UNTAUGHT)
        found = Lessons(
            source, rows.index, encoded, levels, np.pad(prompted, before), np.pad(trusted, before)
        )
        return found if encoded.matrix.size else None

    if sheets.empty:
        return None
    labels = roster["label"][sheets.index]
    if answers.earlier is None:
        return lessons("this_round", sheets, labels, oddities)

    earlier = tidy(answers.earlier)
    shared = [each for each in sheets if each in earlier and kind(earlier[each]) == kind(sheets[each])]
    if len(shared) >= MIN_SHARED_QUESTIONS * len(sheets.columns):
        earlier = earlier[shared].dropna(how="all")
        given = answers.earlier_labels.astype("Int64").reindex(earlier.index)
        both = pd.concat([sheets[shared], earlier])
        if found := lessons("earlier_round", both, given, find_oddities(earlier, seed)):
            return found
    # Families change slowly, so a returning applicant's sheet can stand for the one that earned their level.
    return lessons("earlier_list", sheets, labels, oddities)
