"""The power method against TopicRank's recursive formula in plain Python, on a complete graph."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from timeit import repeat

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.figures import Figure
from enricher.extraction.topicrank.graph import DAMPING, TOLERANCE, rank, topic_graph

NODES = 100
_OCCURRENCES = 250


def run(data: Path, quick: bool) -> Iterator[Figure]:
    random = np.random.default_rng(0)
    offsets = random.integers(1, 8, _OCCURRENCES).cumsum()
    weights = topic_graph(offsets, random.permutation(_OCCURRENCES) % NODES, NODES)
    lists = weights.tolist()
    np.testing.assert_allclose(rank(weights), _recursive(lists), atol=1e-7)
    rounds = 2 if quick else 7
    with threadpool_limits(1):
        ours = _seconds(lambda: rank(weights), 500, rounds)
        plain = _seconds(lambda: _recursive(lists), 5, rounds)
    yield Figure(
        f"ranking a {NODES}-node graph",
        "at least 10× the recursive formula in plain Python",
        f"{plain / ours:.0f}×: {ours * 1e3:.2f} ms against {plain * 1e3:.1f} ms",
        plain >= 10 * ours,
    )


def _seconds(work: Callable[[], object], calls: int, rounds: int) -> float:
    return min(repeat(work, timer=time.process_time, number=calls, repeat=rounds)) / calls


def _recursive(weights: list[list[float]]) -> list[float]:
    """To the same tolerance, with each node's total taken only once."""
    size = len(weights)
    totals = [sum(row) for row in weights]
    scores, change = [1.0] * size, 1.0
    while change >= TOLERANCE:
        shares = [score / total for score, total in zip(scores, totals, strict=True)]
        previous, scores = (
            scores,
            [
                1 - DAMPING + DAMPING * sum([weights[j][i] * shares[j] for j in range(size)])
                for i in range(size)
            ],
        )
        change = sum(abs(a - b) for a, b in zip(scores, previous, strict=True)) / size
    return [score / size for score in scores]
