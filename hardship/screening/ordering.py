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
from hardship.screening.reasons import MIN_PART, give_reasons
from hardship.screening.rules import Scored, kmeans_margin, lowest_spend, pick_seeds, sixty_meal_rule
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
    # The model's own, which explain what cards add to an applicant's estimate even where a rule orders.
    model_reasons: pd.Series = field(default_factory=pd.Series)


def order_by_cards(
    cards: CardFeatures, labelled: pd.DataFrame, settings: Settings, progress: Callable[[float], None]
) -> Ordering:
    """`labelled` holds the students whose label means something: `label` and `prompted`."""
    students = cards.habits.index
    labelled = labelled[labelled.index.isin(students)]
    kmeans = kmeans_margin(cards, pick_seeds(cards))
    rules = {"sixty_meals": sixty_meal_rule(cards), "lowest_spend": lowest_spend(cards)}
    unlearnt = {"kmeans": kmeans, **rules} if kmeans else rules
    scores = pd.DataFrame({name: each.score for name, each in unlearnt.items()})
    if not can_learn(labelled["label"], labelled["prompted"], settings.seed):
        ordered_by = next(iter(unlearnt))
        findings = _findings(cards, unlearnt[ordered_by], kmeans, settings.seed)
        return Ordering("rule", findings, ordered_by=ordered_by, scores=scores)

    levels = labelled["label"].reindex(students, fill_value=UNTAUGHT).to_numpy(np.int64)
    estimate = cross_fit(card_members(cards), scores.drop(columns=[*rules]), levels, settings.seed, progress)
    parts = estimate.parts + (estimate.weights[["kmeans"]].to_numpy() * kmeans.effects if kmeans else 0)
    # A vote of neighbours jumps about, so a change counts only if the regression moves the same way.
    telling = (abs(parts) >= MIN_PART) & (parts * estimate.leading_parts > 0)
    need = pd.Series(expit(estimate.odds), students, name="combined")
    findings = _findings(cards, Scored(need, parts * telling), kmeans, settings.seed)
    model_reasons = findings["reasons"]

    scores = pd.concat([need, estimate.scores, scores[[*rules]]], axis=1)
    listed = labelled["label"][~labelled["prompted"]] > 0
    if (ordered_by := best_order(scores, rules, listed)) in rules:
        findings = _findings(cards, rules[ordered_by], kmeans, settings.seed)
    suggested = suggest_levels(findings["rank"], labelled["label"], settings.levels)
    return Ordering(
        "model",
        findings.assign(need=need, suggested_level=suggested),
        len(labelled),
        measure_agreements(scores, listed),
        ordered_by,
        scores,
        selected_features(estimate.notes["md_knn"]),
        feature_ranking(cards, labelled["label"]),
        pd.DataFrame(estimate.views.T, students),
        model_reasons,
    )


def _findings(cards: CardFeatures, order: Scored, kmeans: Scored | None, seed: int) -> pd.DataFrame:
    rank = rank_by(order.score, seed)
    return pd.DataFrame(
        {
            "rank": rank,
            "evidence": pd.Series([["cards"] for _ in rank], index=rank.index),
            "second_opinion": kmeans.score > 0 if kmeans else None,
            "reasons": give_reasons(cards, order.score, order.effects),
        }
    )
