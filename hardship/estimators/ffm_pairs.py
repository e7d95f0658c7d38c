"""A field-aware factorisation machine's vectors, multiplied a pair of fields at a time."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]


class _Group(NamedTuple):
    """Fields that have equally many features."""

    fields: slice
    features: slice
    size: int


class FieldPairs:
    """Multiplies `vectors`, of shape (classes, features, fields, k), whose values may change between calls.

    Between two fields, the weights W[i, j] = ⟨V[i, field j], V[j, field i]⟩ are one small matrix product.
    NumPy does a whole stack of those in one call if they have one shape, so the fields must come in order
    of their `sizes`, and the features in order of field.
    """

    def __init__(self, vectors: Floats, sizes: NDArray[np.intp]) -> None:
        classes, width = vectors.shape[:2]
        self._pairs = np.zeros((classes, width, width), vectors.dtype)
        self._gradient = np.zeros_like(vectors)
        self._products, self._gradients = [], []
        for one, other in product(_groups(sizes), repeat=2):
            own, partners = _vectors(vectors, one, other), _vectors(vectors, other, one).swapaxes(1, 2)
            pairs = _stack(self._pairs[:, one.features, other.features], one.size, other.size)
            self._gradients.append((pairs, partners, _vectors(self._gradient, one, other)))
            # The weights are symmetric, so those below the diagonal are not needed.
            if one.size <= other.size:
                self._products.append((own, partners.mT, pairs))

    def weights(self) -> Floats:
        """W[c, i, j] for i < j, and 0 elsewhere."""
        for own, partners, pairs in self._products:
            np.matmul(own, partners, out=pairs)
        return np.triu(self._pairs, 1)

    def gradient(self, by_pair: Floats) -> Floats:
        """By the vectors, given the symmetric one by the weights. The next call overwrites it."""
        self._pairs[:] = by_pair
        np.einsum("cii->ci", self._pairs)[:] = 0
        for pairs, partners, gradient in self._gradients:
            np.matmul(pairs, partners, out=gradient)
        return self._gradient


def _groups(sizes: NDArray[np.intp]) -> list[_Group]:
    starts = np.r_[0, sizes.cumsum()]
    return [
        _Group(slice(first, first + count), slice(starts[first], starts[first + count]), size)
        for size, first, count in zip(*np.unique(sizes, return_index=True, return_counts=True), strict=True)
    ]


def _vectors(vectors: Floats, one: _Group, other: _Group) -> Floats:
    """The vectors that the features of `one` hold for the fields of `other`."""
    held = vectors[:, one.features, other.fields]
    return _stack(held.reshape(*held.shape[:2], -1), one.size, vectors.shape[-1])


def _stack(matrices: Floats, height: int, width: int) -> Floats:
    """A view of each class's matrix as a grid of blocks."""
    classes, rows, _ = matrices.shape
    return matrices.reshape(classes, rows // height, height, -1, width).swapaxes(2, 3)
