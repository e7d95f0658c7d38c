"""Puts the students who have cards in order, by models if there is a list to learn from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit

from hardship.screening.agreement import measure_agreements
from hardship.screening.crossfit import UNTAUGHT, can_learn, cross_fit, rank_by
from hardship.screening.features import CardFeatures
from hardship.screening.members import card_members, selected_features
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
    selected_features: list[str] = field(default_factory=list)
    # The scores that `agreement` measures, and `Estimate.views` with a column for each fold.
    scores: dict[str, pd.Series] = field(default_factory=dict)
    views: pd.DataFrame = field(default_factory=pd.DataFrame)


def order_by_cards(
    cards: CardFeatures, labelled: pd.DataFrame, settings: Settings, progress: Callable[[float], None]
) -> Ordering:
    """`labelled` holds the students whose label means something: `label` and `prompted`."""
    students = cards.habits.index
    labelled = labelled[labelled.index.isin(students)]
    margin, rule = kmeans_margin(cards), sixty_meal_rule(cards)
    if not can_learn(labelled["label"], labelled["prompted"], settings.seed):
        return Ordering("rule", _findings(cards, rule if margin is None else margin, margin, settings.seed))

    label_free = pd.DataFrame({} if margin is None else {"kmeans": margin}, index=students)
    levels = labelled["label"].reindex(students, fill_value=UNTAUGHT).to_numpy(np.int64)
    estimate = cross_fit(card_members(cards, settings.seed), label_free, levels, settings.seed, progress)
    need = pd.Series(expit(estimate.odds), students)
    findings = _findings(cards, need, margin, settings.seed).assign(need=need)
    findings["suggested_level"] = suggest_levels(findings["rank"], labelled["label"], settings.levels)
    scores = {
        "combined": need,
        **{name: estimate.scores[name] for name in estimate.scores.columns},
        "sixty_meals": rule,
        "lowest_spend": lowest_spend(cards),
    }
    return Ordering(
        "model",
        findings,
        len(labelled),
        measure_agreements(scores, labelled["label"][~labelled["prompted"]] > 0),
        selected_features(estimate.notes["md_knn"]),
        scores,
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
