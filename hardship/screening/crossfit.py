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

from hardship.screening.members import Member

Floats = NDArray[np.float64]

FOLDS = 5
PAIRS = list(combinations(range(FOLDS), 2))
MIN_PER_CLASS_IN_FIT = 3
# A short list leaves the members near equal shares of one; a long list overcomes the penalty.
WEIGHT_PENALTY = 25.0
# Where the list teaches nothing, the folds' base rates would otherwise decide the order.
MIN_WEIGHT = 0.05


@dataclass(frozen=True)
class Estimate:
    need: pd.Series
    scores: pd.DataFrame  # Each member's own out-of-fold score.
    notes: dict[str, list[Any]]  # What each member's `note` said of each of its fits.


def lots(students: Iterable[str], seed: int) -> NDArray[np.int64]:
    """A random number that is each student's own, whoever else is enrolled and whatever the labels."""
    digests = (blake2b(f"{seed}:{student}".encode(), digest_size=7).digest() for student in students)
    return np.array([int.from_bytes(digest) for digest in digests], dtype=np.int64)


def can_learn(listed: pd.Series, seed: int) -> bool:
    """Whether every fit would see both listed and unlisted students."""
    folds = lots(listed.index, seed) % FOLDS
    lessons = (listed[~np.isin(folds, pair)] for pair in PAIRS)
    return all(min(each.sum(), (~each).sum()) >= MIN_PER_CLASS_IN_FIT for each in lessons)


def cross_fit(
    members: Mapping[str, Member],
    label_free: pd.DataFrame,
    listed: pd.Series,
    seed: int,
    progress: Callable[[float], None],
) -> Estimate:
    """Estimate need for every row of `label_free`: scores that saw no label, and so join as they are.

    `listed` holds the students to learn from. The members' features have the rows of `label_free`.
    """
    students = label_free.index
    lot = lots(students, seed)
    folds, taught = lot % FOLDS, students.isin(listed.index)
    target = listed.reindex(students, fill_value=False).to_numpy(bool)
    shuffled = np.argsort(lot)

    # scores[i, s] is student s's score from the fit that left out fold i and their own.
    scores = np.zeros((FOLDS, len(students), len(members)))
    notes = defaultdict(list)
    for split, (first, second) in enumerate(PAIRS):
        held_out = np.isin(folds, (first, second))
        other_fold = first + second - folds[held_out]
        examples = shuffled[(taught & ~held_out)[shuffled]]
        for column, (name, member) in enumerate(members.items()):
            rows, features = examples[: member.most_examples], member.features.to_numpy()
            fitted = clone(member.classifier).fit(features[rows], target[rows])
            scores[other_fold, held_out, column] = _score(fitted, features[held_out], target[rows].mean())
            notes[name].append(member.note(fitted))
            progress((split * len(members) + column + 1) / (len(PAIRS) * len(members)))

    own = np.column_stack([scores.sum(axis=0) / (FOLDS - 1), label_free])
    need = np.empty(len(students))
    for fold in range(FOLDS):
        inside = folds == fold
        outside = taught & ~inside
        lessons = np.column_stack([scores[fold], label_free])[outside]
        need[inside] = _calibrate(lessons, target[outside], own[inside])
    columns = [*members, *label_free.columns]
    return Estimate(pd.Series(need, index=students), pd.DataFrame(own, students, columns), dict(notes))


def _score(classifier: Any, features: Floats, base_rate: float) -> Floats:
    """Log odds over the fit's own base rate, which is lowest just when the held-out folds' is highest."""
    if not len(features):
        return np.empty(0)
    return np.asarray(logit(classifier.predict_proba(features)[:, 1].clip(0.01, 0.99)) - logit(base_rate))


def _calibrate(lessons: Floats, target: NDArray[np.bool_], scores: Floats) -> Floats:
    """Platt's sigmoid over a weighted sum of the scores. No member may count against its own opinion."""
    centre, spread = lessons.mean(axis=0), np.maximum(lessons.std(axis=0), 1e-3)
    standard = (lessons - centre) / spread

    def loss(parameters: Floats) -> tuple[float, Floats]:
        intercept, weights = parameters[0], parameters[1:]
        odds = intercept + standard @ weights
        errors = expit(odds) - target
        drift = weights - 1 / len(weights)
        value = (np.logaddexp(0, odds) - target * odds).sum() + WEIGHT_PENALTY * drift @ drift / 2
        return value, np.r_[errors.sum(), errors @ standard + WEIGHT_PENALTY * drift]

    bounds = [(None, None)] + [(MIN_WEIGHT, None)] * len(centre)
    best = minimize(loss, np.full(len(bounds), MIN_WEIGHT), jac=True, bounds=bounds, method="L-BFGS-B").x
    return np.asarray(expit(best[0] + (scores - centre) / spread @ best[1:]))
