"""The estimate from cards: against the list, against the next year's, and against its own reasons."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hardship.screening import screen
from hardship.screening.moves import RESTATED_BY
from hardship.vocabulary import Pool

from .data import SETTINGS, Data, read_levels
from .measures import auc, calibration_error, compare, top_tenth

MIN_ACTIVE_DAYS = 30
MOVED = 200


def against_the_list(data: Data) -> None:
    compare("AUC against the list", auc, data.listed, _scores(data))
    need = data.screening.results[["need"]].loc[data.listed.index].dropna()
    compare("Calibration error", calibration_error, data.listed[need.index], need)


def a_year_later(data: Data) -> None:
    later = read_levels(data.folder / "campus/next-year.csv") > 0
    later = later[data.students["label"][later.index] == 0]
    active = data.behaviour.figures["active_days"].reindex(later.index) >= MIN_ACTIVE_DAYS
    compare("Not on the list: AUC for being listed a year later", auc, later[active], _scores(data))
    assessed = later[later.index.isin(data.listed.index)]
    compare("Assessed and not listed: the top tenth listed a year later", top_tenth, assessed, _scores(data))


def moved_reasons(data: Data) -> None:
    """Give some students their peers' figure in place of one that a reason names, and screen again."""
    before, figures = data.screening.results, data.behaviour.figures.copy()
    reasons = before["reasons"].explode().dropna().sample(frac=1, random_state=0)
    reasons = reasons[~reasons.index.duplicated()][:MOVED]
    usual = data.cards.figures.groupby(data.cards.groups).transform("median")
    for student, reason in zip(reasons.index, reasons, strict=True):
        family = [reason["figure"], *RESTATED_BY.get(reason["figure"], [])]
        figures.loc[student, family] = usual.loc[student, family]
    after = screen(data.students, replace(data.behaviour, figures=figures), SETTINGS).results
    fell = (after["need"] < before["need"])[reasons.index]
    agreed = (fell == [reason["raises"] for reason in reasons]).sum()
    print(f"\nThe estimate moved as the reason said for {agreed} of {len(reasons)} students.")


def _scores(data: Data) -> pd.DataFrame:
    """Whoever has no score is ranked last."""
    scores = data.screening.scores[Pool.CARDS].reindex(data.students.index).fillna(-np.inf)
    return scores.assign(random=np.random.default_rng(0).random(len(scores)))
