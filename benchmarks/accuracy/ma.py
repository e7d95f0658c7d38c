"""Ma 2020's Tables 16 and 19: which rule should seed k-means, and what each feature tells alone."""

import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict

from hardship.screening.rules import MA_FEATURES, kmeans_margin, pick_seeds

from .data import Data, read
from .measures import auc, print_table

# The shares of regular diners who seed the two clusters: the cheapest, and the dearest.
RULES = [(0.02, 0.05), (0.05, 0.15), (0.1, 0.3), (0.25, 0.5)]
CIRCULAR = "Accuracy on its own clusters (circular)"


def seeds_and_features(data: Data) -> None:
    habits = data.cards.habits[MA_FEATURES].filter(data.listed.index, axis=0)
    listed, rows, clusters = data.listed[habits.index], {}, {}
    for rule in RULES:
        kmeans = kmeans_margin(data.cards, pick_seeds(data.cards, *rule))
        assert kmeans
        margin = kmeans.score[habits.index]
        clusters[rule] = margin > 0
        rows["Cheapest {:.0%}, dearest {:.0%}".format(*rule)] = [
            _accuracy(habits, margin > 0),
            f"{f1_score(listed, margin > 0):.3f}",
            f"{auc(listed.to_numpy(), margin.to_numpy()):.3f}",
        ]
    print_table("Seed rules", ["Seeds", CIRCULAR, "F1 against the list", "AUC against the list"], rows)

    ranks = read(data.folder / "campus/grade-rank.csv").iloc[:, 0]
    standing = ranks.groupby(data.students["college"]).rank(pct=True).reindex(habits.index).fillna(0.5)
    features = habits.assign(grade_rank=standing)
    choices = {name: [name] for name in features.columns} | {"The four from cards": MA_FEATURES}
    rows = {
        name: [
            _accuracy(features[columns], clusters[0.1, 0.3]),
            f"{auc(listed.to_numpy(), _predict(features[columns], listed).to_numpy()):.3f}",
        ]
        for name, columns in (choices | {"All five": list(features.columns)}).items()
    }
    print_table("Logistic regression on single features", ["Feature", CIRCULAR, "AUC against the list"], rows)


def _predict(features: pd.DataFrame, target: pd.Series) -> pd.Series:
    odds = cross_val_predict(LogisticRegression(), features, target, method="decision_function")
    return pd.Series(odds, features.index)


def _accuracy(features: pd.DataFrame, target: pd.Series) -> str:
    return f"{((_predict(features, target) > 0) == target).mean():.3f}"
