"""The economic level of a student's circle (the MD-KNN paper's Eq. 18). It is never shown or named."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def circle_level(
    circles: csr_array, known: NDArray[np.intp], listed: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """P² / N, where P of a student's N friends among the `known` rows are listed; `listed` has those rows.

    It is measured from what N students drawn by chance would give, so having no known friend counts neither
    way, and scaled like a habit.
    """
    among = circles[:, known].astype(float)
    friends, poor, rate = among.sum(axis=1), among @ listed, listed.mean()
    by_chance = rate * (1 - rate) + friends * rate**2
    level = np.where(friends > 0, poor**2 / np.maximum(friends, 1) - by_chance, 0.0)
    return np.asarray(level / (level[known].std() or 1.0))
