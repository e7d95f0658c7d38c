"""The mathematics of AidPortal: tables in, tables out.

The estimators load on first use, so that a web process can import the vocabulary without NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hardship.estimators.forward_search import FScoreSelector
    from hardship.estimators.kmeans import SeededKMeans
    from hardship.estimators.knn import MahalanobisKNN

__all__ = ["FScoreSelector", "MahalanobisKNN", "SeededKMeans"]

_MODULES = {"FScoreSelector": "forward_search", "MahalanobisKNN": "knn", "SeededKMeans": "kmeans"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"hardship.estimators.{_MODULES[name]}"), name)
