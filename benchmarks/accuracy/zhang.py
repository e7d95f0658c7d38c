"""Zhang 2022's experiment: drop the 5% that each method finds oddest, and classify what is left."""

import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.covariance import MinCovDet
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

from hardship import ForestOutlierScale

from .data import Data
from .measures import print_table

Array = NDArray[Any]
Method = Callable[[Array, Array], Array]

DROPPED = 0.05
# Each table, and whether it has a header.
TABLES = {
    "breast-cancer-wisconsin": False,
    "heart-cleveland": True,
    "sonar": False,
    "wine": False,
    "zoo": True,
}
FOLDS = KFold(5, shuffle=True, random_state=0)


def forest_proximity(rows: Array, classes: Array) -> Array:
    return ForestOutlierScale(random_state=0).fit(rows, classes).outlier_scale_


def robust_mahalanobis(rows: Array, classes: Array) -> Array:
    with warnings.catch_warnings(action="ignore"):  # Yes-or-no columns make the covariance singular.
        return np.asarray(MinCovDet(support_fraction=0.75, random_state=0).fit(scale(rows)).dist_)


def half_means(rows: Array, classes: Array) -> Array:
    """How often each row is among the furthest 5%, when all are scaled by a random half's mean and spread."""
    random, counts = np.random.default_rng(0), np.zeros(len(rows))
    for _ in range(2 * len(rows)):
        half = random.choice(rows, len(rows) // 2, replace=False)
        spread = np.where(np.ptp(half, axis=0) > 0, half.std(axis=0), np.inf)
        lengths = np.linalg.norm((rows - half.mean(axis=0)) / spread, axis=1)
        counts += lengths > np.quantile(lengths, 1 - DROPPED)
    return counts


METHODS: dict[str, Method | None] = {
    "None dropped": None,
    "Forest proximity": forest_proximity,
    "Robust Mahalanobis": robust_mahalanobis,
    "Half-means": half_means,
}


def outlier_methods(data: Data) -> None:
    results = {}
    for name, has_header in TABLES.items():
        rows, classes = _read(data.folder / "tables" / f"{name}.csv", has_header)
        results[name] = [_measure(method, rows, classes) for method in METHODS.values()]
    print_table("Forest accuracy / SVM accuracy / CPU seconds to clean", ["Table", *METHODS], results)


def _read(path: Path, has_header: bool) -> tuple[Array, Array]:
    table = pd.read_csv(path, header=0 if has_header else None, na_values="?").dropna()
    return table.iloc[:, :-1].select_dtypes("number").to_numpy(float), table.iloc[:, -1].factorize()[0]


def _clean(method: Method | None, rows: Array, classes: Array) -> tuple[Array, Array]:
    if method is None:
        return rows, classes
    kept = np.sort(np.argsort(-method(rows, classes), kind="stable")[round(DROPPED * len(rows)) :])
    return rows[kept], classes[kept]


def _measure(method: Method | None, rows: Array, classes: Array) -> str:
    start = time.process_time()
    cleaned = _clean(method, rows, classes)
    seconds = time.process_time() - start
    forest = cross_val_score(RandomForestClassifier(random_state=0), *cleaned, cv=FOLDS).mean()
    tuned = GridSearchCV(SVC(), {"C": [1, 10, 100]}, cv=KFold(3, shuffle=True, random_state=0))
    svm = make_pipeline(StandardScaler(), tuned)
    accuracies = [
        svm.fit(*_clean(method, rows[train], classes[train])).score(rows[test], classes[test])
        for train, test in FOLDS.split(rows)
    ]
    return f"{forest:.3f} / {np.mean(accuracies):.3f} / {seconds:.2f}"
