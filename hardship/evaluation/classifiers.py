"""The textbook classifiers that the papers compare."""

from typing import Any

from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

# With fewer listed or unlisted students, a comparison would be noise.
MIN_PER_CLASS = 25


def classic_classifiers(seed: int) -> dict[str, Any]:
    return {
        "logistic": LogisticRegression(max_iter=500),
        "svm": SVC(),
        # An option that nobody at some level chose has no variance there, and would outvote all the rest.
        "naive_bayes": GaussianNB(var_smoothing=0.1),
        "tree": DecisionTreeClassifier(min_samples_leaf=10, random_state=seed),
    }
