"""The models whose scores are combined. Another kind of evidence brings members of its own."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from hardship.estimators.forward_search import FScoreSelector
from hardship.estimators.knn import MahalanobisKNN
from hardship.estimators.rank_sum import RankSumSelector
from hardship.screening.features import CardFeatures
from hardship.screening.rules import MA_FEATURES
from hardship.vocabulary import Figure

ENTROPIES = ["dining_entropy", "shopping_entropy", "library_entropy"]
KNN_FEATURES = list(dict.fromkeys([*MA_FEATURES, *ENTROPIES, *map(str, Figure)]))
TREE_TASTES = 16


@dataclass(frozen=True)
class Member:
    classifier: Any
    features: pd.DataFrame
    # Keeps a model that grows faster than the campus from setting the pace.
    most_examples: int | None = None
    # What to keep of each fit for the report.
    note: Callable[[Any], Any] = lambda fitted: None
    # Whether it learns the levels, or only who is listed.
    ordinal: bool = False
    # The highest chance that it is believed about: a vote of neighbours is often unanimous.
    surest: float = 0.99
    # Splits a fit's log odds for some rows into parts.
    explain: Callable[[Any, Any], Any] | None = None


def card_members(cards: CardFeatures, seed: int) -> dict[str, Member]:
    trees = ExtraTreesClassifier(100, min_samples_leaf=5, max_features="sqrt", random_state=seed)
    return {
        "logistic": Member(LogisticRegression(C=0.005, max_iter=500), cards.habits.join(cards.tastes)),
        "trees": Member(trees, cards.habits.join(cards.tastes.iloc[:, :TREE_TASTES]), most_examples=8000),
        "md_knn": Member(
            make_pipeline(FScoreSelector(), MahalanobisKNN()),
            cards.habits[KNN_FEATURES],
            most_examples=2000,
            note=lambda fitted: fitted[0].get_feature_names_out(KNN_FEATURES).tolist(),
        ),
    }


def feature_ranking(cards: CardFeatures, labels: pd.Series) -> list[dict[str, Any]]:
    """The features that have a plain name, by how closely each goes with the levels. It feeds no model."""
    selector = RankSumSelector().fit(cards.habits.loc[labels.index, KNN_FEATURES], labels.astype(int))
    ranking = [
        {"feature": name, "rsr": float(rsr), "spearman": float(spearman)}
        for name, rsr, spearman in zip(KNN_FEATURES, selector.scores_, selector.spearman_, strict=True)
    ]
    return sorted(ranking, key=itemgetter("rsr"), reverse=True)


def selected_features(selections: Sequence[Sequence[str]]) -> list[str]:
    """The features that the search kept in at least half as many splits as it kept its favourite."""
    votes = Counter(name for kept in selections for name in kept)
    return [name for name, count in votes.most_common() if 2 * count >= max(votes.values())]
