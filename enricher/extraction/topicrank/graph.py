"""The complete graph over topics, where closeness makes a heavy edge, and its PageRank."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from enricher.arrays import Doubles, Floats, Indices

BLOCK = 256
# Occurrences further apart than this many others add nothing. That keeps the work linear in a
# book, and reaches across the whole of an ordinary paper.
REACH = 4096

DAMPING = 0.85
TOLERANCE = 1e-9
# The error shrinks by the damping factor at each step, so this many always reach the tolerance.
_MAX_STEPS = 140
_STEPS_PER_CHECK = 4
# A small graph takes all its steps at once, by squaring their matrix.
_SQUARED, _SQUARINGS = 40, 7


def topic_graph(offsets: Indices, topics: Indices, size: int) -> Doubles:
    """Edge weights: the sum of 1 / |p - q| over the offsets of two topics' occurrences.

    `offsets` ascend, and `topics` gives the topic of each.
    """
    if len(offsets) <= BLOCK:
        pairs = (topics[:, None] * size + topics).ravel()
        closeness = 1 / np.abs(offsets[:, None] - offsets).ravel().clip(0.5)
        sums = np.bincount(pairs, closeness * (closeness < 2), size * size)
        weights: Doubles = np.asarray(sums, np.float64).reshape(size, size)
    else:
        weights = _in_blocks((offsets - offsets[0]).astype(np.float32), topics, size)
        weights = weights + weights.T
    weights.flat[:: size + 1] = 0
    return weights


def _in_blocks(offsets: Floats, topics: Indices, size: int) -> Doubles:
    count = len(offsets)
    members = csc_array((np.ones(count, np.float32), topics, np.arange(count + 1)), (size, count))
    weights = np.zeros((size, size))
    for start in range(0, count, BLOCK):
        block, later = slice(start, start + BLOCK), slice(start, start + BLOCK + REACH)
        by_topic = members[:, later] @ _closeness(offsets[later], offsets[block])
        present = np.unique(topics[block])
        weights[present] += members[:, block].tocsr()[present] @ by_topic.T
    return weights


def _closeness(later: NDArray[np.floating], earlier: NDArray[np.floating]) -> NDArray[np.floating]:
    """1 / distance, counting each pair once. Both arrays begin at the same occurrence."""
    distances = later[:, None] - earlier
    # Beyond these rows every distance is positive, unless several spans share a start.
    near = distances[: np.searchsorted(later, earlier[-1], "right")]
    near[near <= 0] = np.inf
    return np.divide(1, distances, out=distances)


def rank(weights: Doubles) -> Doubles:
    """PageRank by the power method. Scores sum to 1, and `weights[j, i]` is the edge from j to i.

    A node with no way out spreads its score evenly.
    """
    size = len(weights)
    if not size:
        return np.zeros(0)
    totals = weights.sum(axis=1)
    # Dead ends only scale the solution, so they can be left out until it is normalised.
    steps = weights * (DAMPING / np.where(totals > 0, totals, 1))[:, None]
    jump = (1 - DAMPING) / size
    scores = np.full(size, 1 / size)
    if size <= _SQUARED:
        steps += jump + (totals == 0)[:, None] * (DAMPING / size)
        for _ in range(_SQUARINGS):
            steps = steps.dot(steps)
        return scores.dot(steps)  # type: ignore[no-any-return]
    for _ in range(_MAX_STEPS // _STEPS_PER_CHECK):
        for _ in range(_STEPS_PER_CHECK):
            previous, scores = scores, scores.dot(steps)
            scores += jump
        if np.abs(scores - previous).sum() < TOLERANCE:
            break
    return scores / scores.sum()  # type: ignore[no-any-return]


def best_first(scores: Doubles, documents: Indices | None = None) -> Indices:
    """Indices by document and falling score. Scores equal but for rounding keep their order."""
    return np.lexsort([-scores.round(10), *([] if documents is None else [documents])])
