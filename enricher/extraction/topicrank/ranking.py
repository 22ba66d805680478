"""Ranks a weighted graph's nodes by the power method."""

import numpy as np
from numpy.typing import NDArray

DAMPING = 0.85
TOLERANCE = 1e-9
# The error shrinks by the damping factor at each step, so this many always reach the tolerance.
_MAX_STEPS = 140
_STEPS_PER_CHECK = 4


def rank(weights: NDArray[np.float64], damping: float = DAMPING) -> NDArray[np.float64]:
    """Scores that sum to 1, where `weights[j, i]` is the edge from j to i.

    A node with no way out spreads its score evenly.
    """
    size = len(weights)
    if not size:
        return np.zeros(0)
    totals = weights.sum(axis=1)
    # Dead ends only scale the solution, so they can be left out until it is normalised.
    steps = weights * (damping / np.where(totals > 0, totals, 1))[:, None]
    jump = (1 - damping) / size
    scores = np.full(size, 1 / size)
    for _ in range(_MAX_STEPS // _STEPS_PER_CHECK):
        for _ in range(_STEPS_PER_CHECK):
            previous, scores = scores, scores.dot(steps)
            scores += jump
        if np.abs(scores - previous).sum() < TOLERANCE:
            break
    return scores / scores.sum()  # type: ignore[no-any-return]


def best_first(scores: NDArray[np.float64]) -> NDArray[np.intp]:
    """Indices by falling score. Scores equal but for rounding keep their order."""
    return np.argsort(-scores.round(10), kind="stable")
