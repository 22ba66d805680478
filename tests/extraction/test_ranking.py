import numpy as np
import pytest

from enricher.extraction.topicrank import graph
from enricher.extraction.topicrank.graph import best_first, rank, topic_graph


def random_graph(seed, size):
    upper = np.triu(np.random.default_rng(seed).random((size, size)) ** 4, 1)
    return upper + upper.T


@pytest.mark.parametrize("size", [2, 7, 30])
def test_power_method_equals_the_recursive_formula(size):
    weights = random_graph(size, size).tolist()
    totals = [sum(row) for row in weights]
    scores = [1.0] * size
    for _ in range(200):
        scores = [
            0.15 + 0.85 * sum(weights[j][i] * scores[j] / totals[j] for j in range(size))
            for i in range(size)
        ]
    assert rank(np.array(weights)) == pytest.approx(np.array(scores) / size, abs=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_power_method_equals_a_direct_solve_with_dead_ends(seed):
    weights = np.random.default_rng(seed).random((100, 100)) ** 8
    weights[: seed * 10] = 0
    spread = np.where(weights.any(axis=1, keepdims=True), weights, 1)
    columns = (spread / spread.sum(axis=1, keepdims=True)).T
    solved = np.linalg.solve(np.eye(100) - 0.85 * columns, np.full(100, 0.15 / 100))
    assert rank(weights) == pytest.approx(solved, abs=1e-8)


def test_the_smallest_graphs():
    assert rank(np.zeros((0, 0))).tolist() == []
    assert rank(np.zeros((1, 1))).tolist() == [1]


def test_scores_equal_but_for_rounding_keep_their_order():
    assert best_first(np.array([0.1, 0.3, 0.1 + 0.2])).tolist() == [1, 2, 0]


@pytest.mark.parametrize("count", [1, 40, graph.BLOCK + 1, 700])
def test_edges_sum_inverse_distances(count):
    random = np.random.default_rng(count)
    offsets = np.sort(random.integers(0, 3 * count, count))
    topics = random.integers(0, 9, count)
    expected = np.zeros((9, 9))
    occurrences = list(zip(offsets.tolist(), topics.tolist(), strict=True))
    for p, one in occurrences:
        for q, other in occurrences:
            if one != other and p != q:
                expected[one, other] += 1 / abs(p - q)
    assert topic_graph(offsets, topics, 9) == pytest.approx(expected, rel=1e-5)


def test_occurrences_out_of_reach_make_no_edge():
    topics = np.array([0] + [1] * (graph.FURTHEST + graph.BLOCK) + [2])
    weights = topic_graph(np.arange(len(topics)), topics, 3)
    assert weights[0, 2] == 0 < weights[0, 1]
