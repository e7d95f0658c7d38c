"""Strike a tenth of the listed off the list, and see how many a queue twice that long brings back."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import LocalOutlierFactor

from hardship import ForestOutlierScale
from hardship.screening import screen
from hardship.screening.sheets import encode, tidy

from .data import SETTINGS, Data, screen_sheets
from .measures import compare

HIDDEN_SHARE = 0.1


def hidden_labels(data: Data) -> None:
    sheets, levels = data.survey("costa-rica")
    kept = _hide(levels)
    need, sheets = screen_sheets(sheets, kept).results["need"], tidy(sheets)
    _recover("costa-rica", pd.DataFrame(encode(sheets).matrix, sheets.index), levels, kept, need)

    features = data.cards.habits.join(data.cards.tastes).filter(data.listed.index, axis=0)
    levels = data.students["label"]
    kept = _hide(levels[features.index]).combine_first(levels).astype(int)
    students = data.students.assign(label=kept, listed_level=kept)
    _recover("campus", features, levels, kept, screen(students, data.behaviour, SETTINGS).results["need"])


def _hide(levels: pd.Series) -> pd.Series:
    return levels.mask(
        levels.index.isin(levels[levels > 0].sample(frac=HIDDEN_SHARE, random_state=0).index), 0
    )


def _recover(name: str, features: pd.DataFrame, levels: pd.Series, kept: pd.Series, need: pd.Series) -> None:
    from cleanlab.rank import get_label_quality_scores  # From the `bench` extra, which only this part needs.

    listed, rows = (kept[features.index] > 0).to_numpy(int), features.to_numpy()
    boosting, folds = (
        HistGradientBoostingClassifier(random_state=0),
        StratifiedKFold(shuffle=True, random_state=0),
    )
    chances = cross_val_predict(boosting, rows, listed, cv=folds, method="predict_proba")
    methods = {
        "need": need[features.index],
        "cleanlab on boosted trees": -get_label_quality_scores(listed, chances),
        "forest proximity": ForestOutlierScale(100, 3, random_state=0).fit(rows, listed).outlier_scale_,
        "local outlier factor": -LocalOutlierFactor().fit(rows).negative_outlier_factor_,
    }
    hidden = (levels > 0)[features.index[listed == 0]]
    recovered = partial(_found_in, 2 * int(hidden.sum()))
    compare(f"{name}: share found of {hidden.sum()} hidden", recovered, hidden, pd.DataFrame(methods))


def _found_in(places: int, hidden: NDArray[Any], score: NDArray[Any]) -> float:
    return float(hidden[np.argsort(-score)[:places]].sum() / hidden.sum())
