"""Hu 2020's comparison of classifiers on the questionnaire, by repeated random draws."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.dummy import DummyClassifier
from sklearn.metrics import f1_score

from hardship.estimators.ffm import FFMClassifier
from hardship.estimators.rank_sum import RankSumSelector
from hardship.evaluation.classifiers import MIN_PER_CLASS, classic_classifiers
from hardship.screening.sheets import encode, tidy

DRAWS = 10
MOST_EXAMPLES = 1000
# The factorisation machines' work grows with the square of their columns.
MOST_COLUMNS = 80


def compare_classifiers(
    sheets: pd.DataFrame, levels: pd.Series, seed: int, progress: Callable[[float], None] = lambda done: None
) -> dict[str, Any] | None:
    """Each classifier's share of levels matched, and macro-F1, over draws that all of them share.

    A draw teaches with a bootstrap sample and tests on the students whom it left out. None if too few of
    the sheets' students are listed, or too few are not.
    """
    sheets = tidy(sheets[sheets.index.isin(levels.index)])
    target = levels[sheets.index].to_numpy(np.int64)
    if min((target > 0).sum(), (target == 0).sum()) < MIN_PER_CLASS:
        return None
    encoded = encode(sheets)
    if not encoded.matrix.size:
        return None
    random, found = np.random.default_rng(seed), defaultdict(list)
    for draw in range(DRAWS):
        taught = random.choice(len(target), min(MOST_EXAMPLES, len(target)))
        tested = random.permutation(np.setdiff1d(np.arange(len(target)), taught))[:MOST_EXAMPLES]
        if len(set(target[taught])) < 2:
            continue
        selector = RankSumSelector(min(MOST_COLUMNS, encoded.matrix.shape[1]))
        kept = selector.fit(encoded.matrix[taught], target[taught]).get_support()
        columns = encoded.matrix[:, kept]
        for name, classifier in _classifiers(encoded.fields[kept], seed).items():
            said = classifier.fit(columns[taught], target[taught]).predict(columns[tested])
            found[name].append(
                ((said == target[tested]).mean(), f1_score(target[tested], said, average="macro"))
            )
        progress((draw + 1) / DRAWS)
    rows = [_summary(name, *np.array(draws).T) for name, draws in found.items()]
    return {"students": len(target), "draws": len(found["commonest"]), "rows": rows} if rows else None


def _classifiers(fields: NDArray[np.intp], seed: int) -> dict[str, Any]:
    return {
        **classic_classifiers(seed),
        "fm": FFMClassifier(np.zeros_like(fields), random_state=seed),
        "ffm": FFMClassifier(fields, random_state=seed),
        "commonest": DummyClassifier(),
    }


def _summary(name: str, matched: NDArray[np.float64], f1: NDArray[np.float64]) -> dict[str, Any]:
    return {
        "method": name,
        "share": float(matched.mean()),
        "low": float(matched.min()),
        "high": float(matched.max()),
        "f1": float(f1.mean()),
    }
