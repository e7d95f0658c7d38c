"""Replace 5% of a survey's sheets by each kind of junk in turn, and count what is caught."""

import numpy as np
import pandas as pd

from hardship.screening.oddities import find_oddities
from hardship.screening.sheets import tidy

from .data import SETTINGS, SURVEYS, Data, screen_sheets
from .measures import print_table

JUNK_SHARE = 0.05
JUNK = ("uniform", "frequencies", "identical")


def junk_sheets(data: Data) -> None:
    headings = [
        "Junk",
        "Junk kept out of training",
        "Real kept out",
        "Junk flagged",
        "Real flagged",
        "Scored",
    ]
    for name in SURVEYS:
        print_table(name, headings, {kind: _catch(*data.survey(name), kind) for kind in JUNK})


def _catch(sheets: pd.DataFrame, levels: pd.Series, kind: str) -> list[str]:
    spoilt, junk = _spoil(sheets, kind)
    results = screen_sheets(spoilt, levels).results
    kept_out, flagged = (
        find_oddities(tidy(spoilt), SETTINGS.seed).notna().any(axis=1),
        results["checks"].map(bool),
    )
    shares = [found[rows].mean() for found in (kept_out, flagged) for rows in (junk, ~junk)]
    return [f"{share:.1%}" for share in [*shares, results["need"].notna().mean()]]


def _spoil(sheets: pd.DataFrame, kind: str) -> tuple[pd.DataFrame, pd.Series]:
    random = np.random.default_rng(0)
    junk = pd.Series(random.permutation(len(sheets)) < JUNK_SHARE * len(sheets), sheets.index)
    spoilt = sheets.copy()
    for question, cells in sheets.items():
        choices = cells if kind == "frequencies" else cells.dropna().drop_duplicates()
        drawn = random.choice(choices.to_numpy(), junk.sum())
        spoilt.loc[junk, str(question)] = drawn[0] if kind == "identical" else drawn
    return spoilt, junk
