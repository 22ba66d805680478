"""Links each document to its nearest neighbours."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

# This many documents are compared with all the others at once, so memory grows with their number.
_BLOCK = 256


def neighbour_graph(
    similarities: Callable[[slice], NDArray[np.floating]], size: int, neighbours: int
) -> csr_array:
    """Returns the symmetric weights of the links. Neighbours of each other count twice.

    `similarities` compares a run of the `size` documents with all of them, in a new array.
    """
    neighbours = min(neighbours, size - 1)
    nearest, weights = [], []
    for start in range(0, size, _BLOCK):
        similar = similarities(slice(start, start + _BLOCK))
        np.fill_diagonal(similar[:, start:], 0)
        nearest.append(np.argpartition(-similar, neighbours, axis=1)[:, :neighbours].copy())
        weights.append(np.take_along_axis(similar, nearest[-1], axis=1).clip(0))
    bounds = np.arange(size + 1) * neighbours
    links = csr_array(
        (np.vstack(weights, dtype=float).ravel(), np.vstack(nearest).ravel(), bounds), (size, size)
    )
    return links + links.T
