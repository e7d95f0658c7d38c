"""Puts the students who have cards in order, by models if there is a list to learn from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import expit

from hardship.screening.agreement import best_order, measure_agreements
from hardship.screening.crossfit import UNTAUGHT, can_learn, cross_fit, rank_by
from hardship.screening.features import CardFeatures
from hardship.screening.members import card_members, feature_ranking, selected_features
from hardship.screening.queues import suggest_levels
from hardship.screening.reasons import give_reasons
from hardship.screening.rules import kmeans_margin, lowest_spend, sixty_meal_rule
from hardship.settings import Settings


@dataclass(frozen=True)
class Ordering:
    method: Literal["model", "rule", "none"] = "none"
    # A row for each student who was scored, with those columns of the results that the method can fill.
    findings: pd.DataFrame = field(default_factory=pd.DataFrame)
    trained_on: int = 0
    agreement: dict[str, dict[str, float]] = field(default_factory=dict)
    ordered_by: str | None = None  # "model", or a column of `scores`.
    scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    selected_features: list[str] = field(default_factory=list)
    features: list[dict[str, Any]] = field(default_factory=list)
    # `Estimate.views`, with a column for each fold.
    views: pd.DataFrame = field(default_factory=pd.DataFrame)


def order_by_cards(
    cards: CardFeatures, labelled: pd.DataFrame, settings: Settings, progress: Callable[[float], None]
) -> Ordering:
    """`labelled` holds the students whose label means something: `label` and `prompted`."""
    students = cards.habits.index
    labelled = labelled[labelled.index.isin(students)]
    margin = kmeans_margin(cards)
    label_free = pd.DataFrame({} if margin is None else {"kmeans": margin}, index=students)
    rules = pd.DataFrame({"sixty_meals": sixty_meal_rule(cards), "lowest_spend": lowest_spend(cards)})
    if not can_learn(labelled["label"], labelled["prompted"], settings.seed):
        scores = label_free.join(rules)
        findings = _findings(cards, scores.iloc[:, 0], margin, settings.seed)
        return Ordering("rule", findings, ordered_by=scores.columns[0], scores=scores)

    levels = labelled["label"].reindex(students, fill_value=UNTAUGHT).to_numpy(np.int64)
    estimate = cross_fit(card_members(cards, settings.seed), label_free, levels, settings.seed, progress)
    need = pd.Series(expit(estimate.odds), students, name="combined")
    scores = pd.concat([need, estimate.scores, rules], axis=1)
    listed = labelled["label"][~labelled["prompted"]] > 0
    ordered_by = best_order(scores, rules.columns, listed)
    findings = _findings(cards, rules.get(ordered_by, need), margin, settings.seed).assign(need=need)
    findings["suggested_level"] = suggest_levels(findings["rank"], labelled["label"], settings.levels)
    return Ordering(
        "model",
        findings,
        len(labelled),
        measure_agreements(scores, listed),
        ordered_by,
        scores,
        selected_features(estimate.notes["md_knn"]),
        feature_ranking(cards, labelled["label"]),
        pd.DataFrame(estimate.views.T, students),
    )


def _findings(cards: CardFeatures, score: pd.Series, margin: pd.Series | None, seed: int) -> pd.DataFrame:
    rank = rank_by(score, seed)
    return pd.DataFrame(
        {
            "rank": rank,
            "evidence": pd.Series([["cards"] for _ in rank], index=rank.index),
            "second_opinion": None if margin is None else margin > 0,
            "reasons": give_reasons(cards, rank),
        }
    )
