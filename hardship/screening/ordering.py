"""Puts the students who have one kind of evidence in order, by models if there is a list to learn from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from hardship.screening.agreement import measure_agreement
from hardship.screening.crossfit import can_learn, cross_fit, lots
from hardship.screening.features import CardFeatures
from hardship.screening.members import card_members, selected_features
from hardship.screening.queues import suggest_levels
from hardship.screening.reasons import give_reasons
from hardship.screening.rules import kmeans_margin, lowest_spend, sixty_meal_rule
from hardship.settings import Settings

# With fewer listed or unlisted students, the rule gives the better order.
MIN_PER_CLASS = 25


@dataclass(frozen=True)
class Ordering:
    method: Literal["model", "rule", "none"] = "none"
    # A row for each student who was scored, with those columns of the results that the method can fill.
    findings: pd.DataFrame = field(default_factory=pd.DataFrame)
    trained_on: int = 0
    agreement: dict[str, dict[str, float]] = field(default_factory=dict)
    selected_features: list[str] = field(default_factory=list)


def order_by_cards(
    cards: CardFeatures, labelled: pd.DataFrame, settings: Settings, progress: Callable[[float], None]
) -> Ordering:
    """`labelled` holds the students whose label means something: `label` and `prompted`."""
    labelled = labelled[labelled.index.isin(cards.habits.index)]
    listed = (labelled["label"] > 0).astype(bool)
    unprompted = listed[~labelled["prompted"]]
    margin, rule = kmeans_margin(cards), sixty_meal_rule(cards)
    if min(unprompted.sum(), (~unprompted).sum()) < MIN_PER_CLASS or not can_learn(listed, settings.seed):
        return Ordering("rule", _findings(cards, rule if margin is None else margin, margin, settings.seed))

    label_free = pd.DataFrame({} if margin is None else {"kmeans": margin}, index=cards.habits.index)
    estimate = cross_fit(card_members(cards, settings.seed), label_free, listed, settings.seed, progress)
    findings = _findings(cards, estimate.need, margin, settings.seed).assign(need=estimate.need)
    findings["suggested_level"] = suggest_levels(findings["rank"], labelled["label"], settings.levels)
    scores = {
        "combined": estimate.need,
        **{name: estimate.scores[name] for name in estimate.scores.columns},
        "sixty_meals": rule,
        "lowest_spend": lowest_spend(cards),
    }
    agreement = {name: measure_agreement(score, unprompted) for name, score in scores.items()}
    return Ordering("model", findings, len(listed), agreement, selected_features(estimate.notes["md_knn"]))


def _findings(cards: CardFeatures, score: pd.Series, margin: pd.Series | None, seed: int) -> pd.DataFrame:
    # Ties go by lot, since student numbers follow college and year.
    rank = score.iloc[lots(score.index, seed).argsort()].rank(ascending=False, method="first").astype(int)
    return pd.DataFrame(
        {
            "rank": rank,
            "evidence": pd.Series([["cards"] for _ in rank], index=rank.index),
            "second_opinion": None if margin is None else margin > 0,
            "reasons": give_reasons(cards, rank),
        }
    )
