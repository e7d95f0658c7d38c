"""The gradients of a field-aware factorisation machine's log loss, as matrix products."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import get_blas_funcs
from scipy.special import softmax

from hardship.estimators.ffm_pairs import FieldPairs, Floats

# Against a feature's own sum of squares, a direction with less than this is rounding error.
NEGLIGIBLE = 1e-12


class Loss:
    """A function of `parameters` (b, w and V), which the caller changes in place.

    With a 1 put before x, a score is one quadratic form, xᵀ M x, where M holds b, w and the pairs' weights.
    Its products with the samples are most of the work, and three exact savings take them to about a fifth:

    - The softmax needs only each class's lead over the first.
    - A question's options add up to a constant, so x is held in a basis of what the samples span.
    - A form needs only one triangle, and so does its gradient.

    `vectors` and `sizes` are as `FieldPairs` takes them.
    """

    def __init__(
        self, samples: Floats, classes: NDArray[np.intp], vectors: Floats, sizes: NDArray[np.intp]
    ) -> None:
        self.intercept = np.log(np.bincount(classes) / len(classes)).astype(samples.dtype)
        self.coef = np.zeros(vectors.shape[:2], samples.dtype)
        self.parameters = (self.intercept, self.coef, vectors)
        self.pairs = FieldPairs(vectors, sizes)
        self._classes = classes
        self._rows, self._basis = _compress(np.pad(samples, [(0, 0), (1, 0)], constant_values=1))
        self._by_triangle = get_blas_funcs("trmm", [samples])

    def gradients(self, batch: NDArray[np.intp]) -> tuple[Floats, Floats, Floats]:
        """Of the mean loss of the samples at these places, by each of `parameters`."""
        classes = self._classes[batch]
        by_class = [batch[classes == each] for each in range(len(self.coef))]
        rows = self._rows.take(np.concatenate(by_class), axis=0)
        chances = softmax(self._leads(rows), axis=0)

        # By a class's form, the gradient is Σ (P − y) x xᵀ. Each of its three runs of one sign is an AᵀA.
        by_form, end = self._no_forms(), len(by_class[0])
        for gradient, chance, members in zip(by_form[1:], chances[1:], by_class[1:], strict=True):
            start, end = end, end + len(members)
            chance[start:end] -= 1
            scaled = rows * np.sqrt(abs(chance) / len(rows))[:, None]
            before, own, after = scaled[:start], scaled[start:end], scaled[end:]
            gradient[:] = self._basis.T @ (before.T @ before - own.T @ own + after.T @ after) @ self._basis
            by_form[0] -= gradient
        return by_form[:, 0, 0], by_form[:, 0, 1:], self.pairs.gradient(by_form[:, 1:, 1:])

    def _leads(self, rows: Floats) -> Floats:
        """By class and row, the score less the first class's."""
        forms, leads = self._no_forms(), np.zeros((len(self.coef), len(rows)), rows.dtype)
        forms[:, 0, 0], forms[:, 0, 1:], forms[:, 1:, 1:] = self.intercept, self.coef, self.pairs.weights()
        for form, lead in zip(self._basis @ (forms[1:] - forms[0]) @ self._basis.T, leads[1:], strict=True):
            folded = form + form.T
            np.fill_diagonal(folded, form.diagonal())
            np.vecdot(self._by_triangle(1, folded.T, rows.T).T, rows, out=lead)
        return leads

    def _no_forms(self) -> Floats:
        width = self._basis.shape[1]
        return np.zeros((len(self.coef), width, width), self.coef.dtype)


def _compress(samples: Floats) -> tuple[Floats, Floats]:
    """Rows with as few columns as the samples' rank, and a basis such that rows @ basis = samples."""
    exact = samples.astype(np.float64)
    products = exact.T @ exact
    lengths = np.sqrt(products.diagonal())
    lengths[lengths == 0] = 1
    squares, directions = np.linalg.eigh(products / np.outer(lengths, lengths))
    directions = directions[:, squares > NEGLIGIBLE]
    rows = samples @ (directions / lengths[:, None]).astype(samples.dtype)
    return rows, (directions.T * lengths).astype(samples.dtype, order="C")
