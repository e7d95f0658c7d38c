"""The models whose scores are combined. Another kind of evidence brings members of its own."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from hardship.estimators.forward_search import FScoreSelector
from hardship.estimators.knn import MahalanobisKNN
from hardship.estimators.rank_sum import RankSumSelector
from hardship.screening.features import CardFeatures
from hardship.screening.friends import circle_level
from hardship.screening.moves import Floats, effects, find_slopes
from hardship.screening.rules import MA_FEATURES
from hardship.vocabulary import Figure

ENTROPIES = ["dining_entropy", "shopping_entropy", "library_entropy"]
KNN_FEATURES = list(dict.fromkeys([*MA_FEATURES, *ENTROPIES, *map(str, Figure)]))
SUREST = 0.99
# The papers' models see few features. Given an equal say, they pull the estimate below the regression's.
MINOR_SHARE = 0.05


@dataclass(frozen=True)
class Member:
    classifier: Any
    features: pd.DataFrame
    # Each figure's or question's part in a fit's log odds, given the fit, some rows and those log odds.
    explain: Callable[[Any, Any, Any], Any]
    # Keeps a model that grows faster than the campus from setting the pace.
    most_examples: int | None = None
    # What to keep of each fit for the report.
    note: Callable[[Any], Any] = lambda fitted: None
    # Whether it learns the levels, or only who is listed.
    ordinal: bool = False
    # The highest chance that it is believed about: a vote of neighbours is often unanimous.
    surest: float = SUREST
    # Its share of the weight, against the other members', until the list shows otherwise.
    share: float = 1.0
    # Makes one more column of features from the rows that teach a fit, and whether each is listed.
    from_labels: Callable[[Any, Any], Any] | None = None


def log_odds(classifier: Any, rows: Floats, surest: float = SUREST) -> Floats:
    """Of being listed at any level."""
    listed = classifier.predict_proba(rows)[:, 1:].sum(axis=1)
    return np.asarray(logit(listed.clip(1 - surest, surest)))


def card_members(cards: CardFeatures) -> dict[str, Member]:
    everything, slopes = cards.habits.join(cards.tastes), find_slopes(cards.habits)

    def explain_logistic(fitted: Any, rows: Floats, odds: Floats) -> Floats:
        moved = slopes.reindex(columns=everything.columns, fill_value=0.0)
        return effects(partial(log_odds, fitted), rows, odds, moved)

    def explain_knn(fitted: Any, rows: Floats, odds: Floats) -> Floats:
        # A figure that the search left out cannot move the vote, so no neighbours are sought for it.
        moved = (
            slopes.reindex(columns=[*KNN_FEATURES, "circle_level"], fill_value=0.0) * fitted[0].get_support()
        )
        return effects(partial(log_odds, fitted), rows, odds, moved)

    return {
        "logistic": Member(LogisticRegression(C=0.01, max_iter=500), everything, explain_logistic),
        "md_knn": Member(
            make_pipeline(FScoreSelector(scoring=_auc), MahalanobisKNN()),
            cards.habits[KNN_FEATURES],
            explain_knn,
            most_examples=2000,
            note=lambda fitted: list(compress(KNN_FEATURES, fitted[0].get_support())),
            share=MINOR_SHARE,
            from_labels=partial(circle_level, cards.circles),
        ),
    }


def _auc(classifier: Any, rows: Floats, listed: Any) -> float:
    """By ranks: scikit-learn's scorer spends longer checking its input than the search takes to fit."""
    ranks, count = rankdata(classifier.predict_proba(rows)[:, 1])[listed == 1], listed.sum()
    return float((ranks.mean() - (count + 1) / 2) / (len(listed) - count))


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
