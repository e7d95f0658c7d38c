"""Puts the applicants in order: by models if there is a list to learn from, or else by their points."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import expit

from hardship.screening.agreement import best_order, measure_agreements
from hardship.screening.answer_members import answer_members, question_ranking
from hardship.screening.answer_reasons import give_answer_reasons
from hardship.screening.answers import Answers
from hardship.screening.crossfit import (
    FOLDS,
    MIN_PER_CLASS,
    MIN_WEIGHT,
    UNTAUGHT,
    Estimate,
    cross_fit,
    log_loss,
    lots,
    rank_by,
)
from hardship.screening.degrees import expected_levels
from hardship.screening.lessons import Lessons
from hardship.screening.ordering import Ordering
from hardship.screening.queues import regrade, suggest_levels
from hardship.screening.reasons import MOST_REASONS
from hardship.settings import Settings

# Until the list shows otherwise, cards count for half of what they would alone.
USUAL_CARD_WEIGHT = 0.5
CARD_WEIGHT_PENALTY = 4.0
MIN_WITH_CARDS = 20


@dataclass(frozen=True)
class Applicants:
    ordering: Ordering = field(default_factory=Ordering)
    without_cards: pd.DataFrame = field(default_factory=pd.DataFrame)  # Findings from answers alone.
    taught_by: str | None = None
    set_aside: int = 0
    questions: list[dict[str, Any]] = field(default_factory=list)


def order_by_points(points: pd.Series, labelled: pd.DataFrame, settings: Settings) -> Applicants:
    if points.empty:
        return Applicants()
    findings = pd.DataFrame({"rank": rank_by(points, settings.seed)})
    findings["evidence"] = _evidence(findings.index)
    labels = labelled["label"][labelled.index.isin(points.index)]
    # Where nearly every applicant is listed no model can be taught, but the list still has its shares.
    if (labels > 0).sum() >= MIN_PER_CLASS:
        levels = suggest_levels(findings["rank"], labels, settings.levels)
        findings["suggested_level"] = levels.groupby(points).transform("median").astype(int)
    scores = points.to_frame("points")
    agreement = measure_agreements(scores, labels[~labelled["prompted"][labels.index]] > 0)
    return Applicants(Ordering("rule", findings, 0, agreement, "points", scores), findings)


def order_by_answers(
    answers: Answers,
    sheets: pd.DataFrame,
    lessons: Lessons,
    cards: Ordering,
    settings: Settings,
    progress: Callable[[float], None],
) -> Applicants:
    """`sheets` are this round's, tidy: the first rows of `lessons`."""
    members, rows = answer_members(lessons.encoded, settings.seed), pd.DataFrame(index=lessons.students)
    estimate = cross_fit(members, rows, lessons.levels, settings.seed, progress, lessons.trusted)
    shift = _card_shift(estimate, lessons, cards, settings.seed)
    alone, combined = expit(estimate.odds), expit(estimate.odds + np.nan_to_num(shift))
    taught, now = lessons.levels != UNTAUGHT, slice(len(sheets))

    points = answers.points.astype(float).reindex(sheets.index)
    scores = pd.DataFrame({"combined": combined, "answers_only": alone})
    scores = scores.join(estimate.scores.reset_index(drop=True)).assign(points=pd.Series(points.to_numpy()))
    # Today's points say nothing of the earlier sheets, so where those teach the points go unmeasured.
    labels = pd.Series(lessons.levels)[taught]
    listed = labels[~lessons.prompted[taught]] > 0
    degrees = pd.Series(expected_levels(lessons, settings.seed))

    def findings(need: NDArray[np.float64], reasons: pd.Series) -> tuple[str, pd.DataFrame]:
        ordered_by = best_order(scores.assign(combined=need), ["points"], listed)
        standing = pd.Series(need)
        if ordered_by == "points":
            # Whoever has no points keeps the place that the model gives them.
            standing = scores["points"].rank(pct=True).fillna(standing.rank(pct=True))
        levels = suggest_levels(-standing, labels, settings.levels)
        if ordered_by == "model":
            levels = regrade(levels, degrees, labels, settings.levels)
        found = pd.DataFrame({"need": need, "suggested_level": levels})[now].set_axis(sheets.index)
        rank = rank_by(standing[now].set_axis(sheets.index), settings.seed)
        return ordered_by, found.assign(rank=rank, reasons=reasons)

    parts = pd.DataFrame(estimate.parts[now], sheets.index, lessons.encoded.questions)
    reasons = give_answer_reasons(answers.sheets, sheets, parts)
    moved = pd.Series(shift[now], sheets.index).dropna()
    _, without_cards = findings(alone, reasons)
    ordered_by, with_cards = findings(combined, _add_card_reason(reasons, moved, cards))
    ordering = Ordering(
        "model",
        with_cards.assign(evidence=_evidence(sheets.index, moved.index)),
        int((taught & lessons.trusted).sum()),
        measure_agreements(scores, listed),
        ordered_by,
        scores[now].set_axis(sheets.index).dropna(how="all", axis=1),
    )
    return Applicants(
        ordering,
        without_cards.assign(evidence=_evidence(sheets.index)),
        lessons.source,
        int((taught & ~lessons.trusted).sum()),
        question_ranking(lessons.encoded, estimate.notes["ffm"]),
    )


def _evidence(students: pd.Index, with_cards: Collection[str] = ()) -> pd.Series:
    both = students.isin(with_cards)
    return pd.Series([["cards", "answers"] if each else ["answers"] for each in both], students)


def _card_shift(estimate: Estimate, lessons: Lessons, cards: Ordering, seed: int) -> NDArray[np.float64]:
    """What cards add to each row's log odds; missing without them.

    Only the part of the card estimate that the answers do not predict counts. That averages zero among
    those who answered alike, so whoever declines card analysis stands where the typical one of them does.
    """
    shift, folds = np.full(len(lessons.students), np.nan), lots(lessons.students, seed) % FOLDS
    views = cards.views.reindex(index=lessons.students, columns=range(FOLDS)).to_numpy(float).T
    for fold, (by_answers, by_cards) in enumerate(zip(estimate.views, views, strict=True)):
        known = (lessons.levels != UNTAUGHT) & (folds != fold) & ~np.isnan(by_cards)
        if known.sum() < MIN_WITH_CARDS:
            continue
        design = np.column_stack([np.ones(len(folds)), by_answers])
        news = by_cards - design @ np.linalg.lstsq(design[known], by_cards[known])[0]
        weight = _card_weight(by_answers[known], news[known], lessons.levels[known] > 0)
        shift[folds == fold] = weight * news[folds == fold]
    return shift


def _card_weight(odds: NDArray[np.float64], news: NDArray[np.float64], listed: NDArray[np.bool_]) -> float:
    def loss(weight: float) -> float:
        penalty = CARD_WEIGHT_PENALTY * (weight - USUAL_CARD_WEIGHT) ** 2 / 2
        return log_loss(odds + weight * news, listed) + penalty

    return float(minimize_scalar(loss, bounds=(MIN_WEIGHT, 1.5)).x)


def _add_card_reason(reasons: pd.Series, moved: pd.Series, cards: Ordering) -> pd.Series:
    """The last place goes to the strongest card figure that points the way that the cards moved them."""
    joined, by_cards = reasons.to_dict(), cards.model_reasons.to_dict()
    for student, shift in moved.items():
        figures = [each for each in by_cards[student] if each["raises"] == (shift > 0)]
        if figures:
            joined[student] = [*joined[student][: MOST_REASONS - 1], figures[0]]
    return pd.Series(joined)
