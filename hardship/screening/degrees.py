"""Which level an applicant would get, if they were recognised.

Committees tell the levels apart by other answers than those that decide who is listed at all.
"""

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression

from hardship.screening.crossfit import FOLDS, UNTAUGHT, lots
from hardship.screening.lessons import Lessons

MOST_EXAMPLES = 5000
TREES = 60


def expected_levels(lessons: Lessons, seed: int) -> NDArray[np.float64]:
    """For each row, from models that saw no label of its fold."""
    lot, sheets = lots(lessons.students, seed), lessons.encoded.matrix
    shuffled, expected = np.argsort(lot, kind="stable"), np.zeros(len(lot))
    taught = (lessons.levels != UNTAUGHT) & lessons.trusted
    for fold in np.unique(lot % FOLDS):
        inside = lot % FOLDS == fold
        rows = shuffled[(taught & ~inside)[shuffled]][:MOST_EXAMPLES]
        logistic = LogisticRegression(C=0.1, max_iter=500)
        forest = RandomForestClassifier(TREES, min_samples_leaf=5, random_state=seed)
        model = VotingClassifier([("logistic", logistic), ("forest", forest)], voting="soft")
        chances = model.fit(sheets[rows], lessons.levels[rows]).predict_proba(sheets[inside])
        listed = model.classes_ > 0
        expected[inside] = chances @ model.classes_ / np.maximum(chances[:, listed].sum(axis=1), 1e-12)
    return expected
