"""Scores, combines and calibrates so that nothing which touches a student has seen their label.

Students fall into five folds. Each member is fitted once for each pair of folds, on the other three. For
fold i, the four fits that left it out score it; their scores for the *other* fold that each left out
teach fold i's weights and calibration. That is nested cross-validation in 10 fits where 25 are usual.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.base import clone

from hardship.screening.members import MINOR_SHARE, Member, log_odds

Floats = NDArray[np.float64]

FOLDS = 5
PAIRS = list(combinations(range(FOLDS), 2))
UNTAUGHT = -1
# With fewer listed or unlisted students, a rule gives the better order.
MIN_PER_CLASS = 25
MIN_PER_CLASS_IN_FIT = 3
# A short list leaves the members near their usual shares of one; a long list overcomes the penalty.
WEIGHT_PENALTY = 25.0
# Where the list teaches nothing, the folds' base rates would otherwise decide the order.
MIN_WEIGHT = 0.05


@dataclass(frozen=True)
class Estimate:
    odds: Floats  # Each row's calibrated log odds.
    # views[i] holds every row's log odds as known without fold i's labels, for a later step to learn from.
    views: Floats
    parts: Floats  # The members' explanations, weighted as their scores are.
    leading_parts: Floats  # The first member's alone.
    scores: pd.DataFrame  # Each member's own out-of-fold score.
    weights: pd.DataFrame  # What each of `scores` is multiplied by.
    notes: dict[str, list[Any]]  # What each member's `note` said of each of its fits.


def lots(students: Iterable[str], seed: int) -> NDArray[np.int64]:
    """A random number that is each student's own, whoever else is enrolled and whatever the labels."""
    digests = (blake2b(f"{seed}:{student}".encode(), digest_size=7).digest() for student in students)
    return np.array([int.from_bytes(digest) for digest in digests], dtype=np.int64)


def rank_by(score: pd.Series, seed: int) -> pd.Series:
    """1 for the highest. Ties go by lot, since student numbers follow college and year."""
    return score.iloc[lots(score.index, seed).argsort()].rank(ascending=False, method="first").astype(int)


def can_learn(labels: pd.Series, prompted: pd.Series, seed: int, trusted: pd.Series | None = None) -> bool:
    """Whether the list is long enough, and every fit would see both listed and unlisted students."""

    def fewest(listed: pd.Series) -> int:
        return int(min(listed.sum(), (~listed).sum()))

    listed = (labels > 0).astype(bool)
    examples = listed if trusted is None else listed[trusted[listed.index]]
    folds = lots(examples.index, seed) % FOLDS
    return fewest(listed[~prompted[listed.index]]) >= MIN_PER_CLASS and all(
        fewest(examples[~np.isin(folds, pair)]) >= MIN_PER_CLASS_IN_FIT for pair in PAIRS
    )


def log_loss(odds: Floats, listed: NDArray[np.bool_]) -> float:
    """Summed, from log odds."""
    return float((np.logaddexp(0, odds) - listed * odds).sum())


def cross_fit(
    members: Mapping[str, Member],
    label_free: pd.DataFrame,
    levels: NDArray[np.int64],
    seed: int,
    progress: Callable[[float], None],
    trusted: NDArray[np.bool_] | bool = True,
) -> Estimate:
    """Estimate need for every row of `label_free`: scores that saw no label, and so join as they are.

    Its index names each row's student, who may have several. The members' features, `levels` and `trusted`
    have the same rows. A row that is not trusted teaches no member, but counts in the calibration.
    """
    students = label_free.index
    lot = lots(students, seed)
    folds, taught, listed = lot % FOLDS, levels != UNTAUGHT, levels > 0
    shuffled = np.argsort(lot, kind="stable")

    # scores[i, s] is row s's score from the fit that left out fold i and its own.
    scores = np.zeros((FOLDS, len(students), len(members)))
    notes, parts = defaultdict(list), dict[int, Floats]()
    tables = {name: np.ascontiguousarray(member.features) for name, member in members.items()}
    for split, (first, second) in enumerate(PAIRS):
        held_out = np.isin(folds, (first, second))
        other_fold = first + second - folds[held_out]
        examples = shuffled[(taught & trusted & ~held_out)[shuffled]]
        for column, (name, member) in enumerate(members.items()):
            rows, features = examples[: member.most_examples], tables[name]
            if member.from_labels:
                features = np.column_stack([features, member.from_labels(examples, listed[examples])])
            fitted = clone(member.classifier).fit(
                features[rows], (levels if member.ordinal else listed)[rows]
            )
            notes[name].append(member.note(fitted))
            if len(unseen := features[held_out]):
                odds = log_odds(fitted, unseen, member.surest)
                # Over the fit's own base rate, which is lowest just when the held-out folds' is highest.
                scores[other_fold, held_out, column] = odds - logit(listed[rows].mean())
                part = member.explain(fitted, unseen, odds) / (FOLDS - 1)
                parts.setdefault(column, np.zeros((len(students), part.shape[1])))[held_out] += part
            progress((split * len(members) + column + 1) / (len(PAIRS) * len(members)))

    own = np.column_stack([scores.sum(axis=0) / (FOLDS - 1), label_free])
    views, weights = np.empty((FOLDS, len(students))), np.empty((FOLDS, own.shape[1]))
    shares = np.array([member.share for member in members.values()] + [MINOR_SHARE] * label_free.shape[1])
    for fold in range(FOLDS):
        inside = folds == fold
        known = np.where(inside[:, None], own, np.column_stack([scores[fold], label_free]))
        intercept, weights[fold] = _calibrate(known[taught & ~inside], listed[taught & ~inside], shares)
        views[fold] = intercept + known @ weights[fold]
    names = [*members, *label_free.columns]
    return Estimate(
        views[folds, np.arange(len(students))],
        views,
        np.sum([weights[folds, column, None] * part for column, part in parts.items()], axis=0),
        parts[0],
        pd.DataFrame(own, students, names),
        pd.DataFrame(weights[folds], students, names),
        dict(notes),
    )


def _calibrate(lessons: Floats, target: NDArray[np.bool_], shares: Floats) -> tuple[float, Floats]:
    """The intercept and weights of Platt's sigmoid. No member may count against its own opinion."""
    centre, spread = lessons.mean(axis=0), np.maximum(lessons.std(axis=0), 1e-3)
    standard = (lessons - centre) / spread

    def loss(parameters: Floats) -> tuple[float, Floats]:
        intercept, weights = parameters[0], parameters[1:]
        odds = intercept + standard @ weights
        errors = expit(odds) - target
        drift = weights - shares / shares.sum()
        value = log_loss(odds, target) + WEIGHT_PENALTY * drift @ drift / 2
        return value, np.r_[errors.sum(), errors @ standard + WEIGHT_PENALTY * drift]

    bounds = [(None, None)] + [(MIN_WEIGHT * share, None) for share in shares]
    best = minimize(loss, np.full(len(bounds), MIN_WEIGHT), jac=True, bounds=bounds, method="L-BFGS-B").x
    return best[0] - centre / spread @ best[1:], best[1:] / spread
