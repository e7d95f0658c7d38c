"""Ma 2020's two tables. `habits` are its card features, scaled, and every argument has the same students."""

from typing import Any

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from hardship.evaluation.classifiers import MIN_PER_CLASS, classic_classifiers
from hardship.screening.agreement import measure_agreement

FOLDS = 5


def before_and_after(
    habits: pd.DataFrame, listed: pd.Series, clustered: pd.Series, seed: int
) -> dict[str, Any] | None:
    """Its Table 18: classifiers taught by the list, and then by the clusters.

    `after` is circular, since the clusters were drawn from the same features. `against_list` holds the same
    predictions to the list.
    """
    if not (_enough(listed) and _enough(clustered)):
        return None
    rows = []
    for name, classifier in classic_classifiers(seed).items():
        before, after = (
            cross_val_predict(classifier, habits, target, cv=_folds(seed)) for target in (listed, clustered)
        )
        rows.append(
            {
                "method": name,
                "before": _marks(listed, before),
                "after": _marks(clustered, after),
                "against_list": _marks(listed, after),
            }
        )
    return {"students": len(listed), "rows": rows}


def with_grades(
    habits: pd.DataFrame, grades: pd.DataFrame, listed: pd.Series, seed: int
) -> dict[str, Any] | None:
    """Its Table 19, against the list: each feature alone, then the card features without and with grades."""
    grades = grades.dropna(how="all").dropna(how="all", axis=1)
    listed = listed[grades.index]
    if not _enough(listed):
        return None
    # Ranks, because marks come on many scales. An unknown one is the median.
    table = habits.loc[grades.index].join(4 * (grades.rank(pct=True).fillna(0.5) - 0.5))
    choices = {name: [name] for name in table} | {"cards": list(habits), "cards_and_grades": list(table)}
    rows = []
    for name, columns in choices.items():
        odds = cross_val_predict(
            LogisticRegression(), table[columns], listed, cv=_folds(seed), method="decision_function"
        )
        rows.append({"feature": name, **measure_agreement(pd.Series(odds, listed.index), listed)})
    return {"students": len(listed), "rows": rows}


def _enough(target: pd.Series) -> bool:
    return bool(min(target.sum(), (~target).sum()) >= MIN_PER_CLASS)


def _folds(seed: int) -> StratifiedKFold:
    return StratifiedKFold(FOLDS, shuffle=True, random_state=seed)


def _marks(target: pd.Series, said: Any) -> dict[str, float]:
    return {"share": float(accuracy_score(target, said)), "f1": float(f1_score(target, said))}
