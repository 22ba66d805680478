"""Sums over groups of a table's rows, as one product with a sparse matrix."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from enricher.arrays import Indices


def summing_matrix(
    rows: Indices, bounds: Indices, table_size: int, weights: NDArray[np.floating] | None = None
) -> csr_array:
    """Returns a matrix whose product with a table has one sum for each run of `rows`.

    `bounds` divides `rows` into runs, and `weights` has a factor for each of `rows`.
    """
    weights = np.ones(len(rows), np.float32) if weights is None else weights
    return csr_array((weights, rows, bounds), (len(bounds) - 1, table_size))
