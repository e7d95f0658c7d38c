"""The mathematics of AidPortal: tables in, tables out.

The estimators load on first use, so that a web process can import the vocabulary without NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hardship.estimators.duelist import DuelistSVR
    from hardship.estimators.ffm import FFMClassifier
    from hardship.estimators.forest_outliers import ForestOutlierScale
    from hardship.estimators.forward_search import FScoreSelector
    from hardship.estimators.fuzzy import FuzzyCMeans
    from hardship.estimators.kmeans import SeededKMeans
    from hardship.estimators.knn import MahalanobisKNN
    from hardship.estimators.rank_sum import RankSumSelector

__all__ = [
    "DuelistSVR",
    "FFMClassifier",
    "FScoreSelector",
    "ForestOutlierScale",
    "FuzzyCMeans",
    "MahalanobisKNN",
    "RankSumSelector",
    "SeededKMeans",
]

_MODULES = {
    "DuelistSVR": "duelist",
    "FFMClassifier": "ffm",
    "FScoreSelector": "forward_search",
    "ForestOutlierScale": "forest_outliers",
    "FuzzyCMeans": "fuzzy",
    "MahalanobisKNN": "knn",
    "RankSumSelector": "rank_sum",
    "SeededKMeans": "kmeans",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"hardship.estimators.{_MODULES[name]}"), name)
