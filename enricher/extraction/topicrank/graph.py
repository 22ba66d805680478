"""The complete graph over topics, where closeness makes a heavy edge, and its PageRank."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from enricher.arrays import Doubles, Floats, Indices

# A longer text's occurrences are taken so many at a time, which bounds the memory.
BLOCK = 256
# Occurrences further apart than this many others add nothing. That keeps the work linear in a
# book, and spans the whole of an ordinary paper.
FURTHEST = 4096

# As in the TopicRank paper.
DAMPING = 0.85
TOLERANCE = 1e-9
# The error shrinks by the damping factor at each step, so this many always reach the tolerance.
_MAX_STEPS = 140
_STEPS_PER_CHECK = 4
# A graph of at most this many nodes takes 2 ** 7 steps at once, by squaring their matrix.
_SMALL_GRAPH = 40
_SQUARINGS = 7


def topic_graph(positions: Indices, topics: Indices, size: int) -> Doubles:
    """Returns the edge weights: the sum of 1 / distance over two topics' occurrences.

    `positions` ascend, and `topics` gives the topic of each.
    """
    if len(positions) <= BLOCK:
        pairs = (topics[:, None] * size + topics).ravel()
        closeness = 1 / np.maximum(np.abs(positions[:, None] - positions).ravel(), 0.5)
        sums = np.bincount(pairs, closeness * (closeness < 2), size * size)
        weights: Doubles = np.asarray(sums, np.float64).reshape(size, size)
    else:
        weights = _in_blocks((positions - positions[0]).astype(np.float32), topics, size)
        weights = weights + weights.T
    weights.flat[:: size + 1] = 0
    return weights


def _in_blocks(positions: Floats, topics: Indices, size: int) -> Doubles:
    """Returns the weights from each occurrence to the later ones alone."""
    count = len(positions)
    members = csc_array((np.ones(count, np.float32), topics, np.arange(count + 1)), (size, count))
    weights = np.zeros((size, size))
    for start in range(0, count, BLOCK):
        block, later = slice(start, start + BLOCK), slice(start, start + BLOCK + FURTHEST)
        by_topic = members[:, later] @ _closeness(positions[later], positions[block])
        present = np.unique(topics[block])
        weights[present] += members[:, block].tocsr()[present] @ by_topic.T
    return weights


def _closeness(later: NDArray[np.floating], earlier: NDArray[np.floating]) -> NDArray[np.floating]:
    """Returns 1 / distance, counting each pair once. Both arrays begin at the same occurrence."""
    distances = later[:, None] - earlier
    # Beyond these rows every distance is positive, unless several spans share a start.
    near = distances[: np.searchsorted(later, earlier[-1], "right")]
    near[near <= 0] = np.inf
    return np.divide(1, distances, out=distances)


def rank(weights: Doubles) -> Doubles:
    """Returns each node's PageRank, by the power method. The scores sum to 1.

    `weights[j, i]` is the edge from j to i. A node with no way out spreads its score evenly.
    """
    size = len(weights)
    if not size:
        return np.zeros(0)
    totals = weights.sum(axis=1)
    # Dead ends only scale the solution, so they can be left out until it is normalised.
    steps = weights * (DAMPING / np.where(totals > 0, totals, 1))[:, None]
    jump = (1 - DAMPING) / size
    scores = np.full(size, 1 / size)
    if size <= _SMALL_GRAPH:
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
    """Returns the order by document and falling score. Nearly equal scores keep theirs."""
    return np.lexsort([-scores.round(10), *([] if documents is None else [documents])])
