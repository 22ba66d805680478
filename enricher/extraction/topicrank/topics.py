"""Topics: candidates clustered by the stems they share, and the one that stands for each."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array

from enricher.arrays import Doubles, Indices, bounds_of, first_seen, runs_of
from enricher.extraction.candidates.phrases import Phrases

# As in the TopicRank paper. The margin keeps an average of a quarter from being lost to rounding.
MIN_SIMILARITY = 0.25 - 1e-9


def find_topics(stems: csr_array, bounds: Indices) -> Indices:
    """Returns each candidate's topic, by average linkage. Topics are numbered as they first appear.

    `stems` has a row for each candidate, and `bounds` divides the rows among documents.
    """
    one, other, overlaps = similarities(stems)
    # A candidate that is close to no other can join nothing, so it need not be compared.
    is_linked = np.zeros(bounds[-1], np.bool_)
    is_linked[one[(overlaps >= MIN_SIMILARITY) & (one != other)]] = True
    linked_before, linked = bounds_of(is_linked), is_linked.nonzero()[0].tolist()
    linked_bounds = linked_before[bounds]
    # Each document has a table of the distances between its linked candidates, in the condensed
    # form that SciPy takes. The tables lie end to end.
    sizes = np.diff(linked_bounds)
    table_bounds = bounds_of(sizes * (sizes - 1) // 2)
    is_pair = is_linked[one] & is_linked[other] & (one < other)
    document = runs_of(bounds)[one[is_pair]]
    row, column = linked_before[np.array([one[is_pair], other[is_pair]])] - linked_bounds[document]
    distances = np.ones(table_bounds[-1])
    cells = table_bounds[document] + row * (2 * sizes[document] - row - 3) // 2 + column - 1
    distances[cells] -= overlaps[is_pair]
    leaders = list(range(bounds[-1]))
    tables = pairwise(table_bounds.tolist())
    for (start, end), table in zip(pairwise(linked_bounds.tolist()), tables, strict=True):
        if end > start:
            members = linked[start:end]
            for candidate, leader in zip(members, _leaders(distances[slice(*table)]), strict=True):
                leaders[candidate] = members[leader]
    firsts = first_seen(leaders, (0, len(leaders)))
    return bounds_of(firsts == np.arange(len(firsts)))[firsts]


def _leaders(distances: Doubles) -> list[int]:
    """Returns, for each candidate of one document, the member that stands for its cluster."""
    if len(distances) == 1:
        return [0, 0]
    merges = linkage(distances, "average").tolist()
    clusters = [[each] for each in range(len(merges) + 1)]
    leaders = list(range(len(clusters)))
    for left, right, distance, _ in merges:
        if distance > 1 - MIN_SIMILARITY:
            break
        small, large = sorted((clusters[int(left)], clusters[int(right)]), key=len)
        for member in small:
            leaders[member] = large[0]
        large += small
        clusters.append(large)
    return leaders


def similarities(stems: csr_array) -> tuple[Indices, Indices, Doubles]:
    """Returns each pair of rows that share a stem, both ways round, and their Jaccard overlap."""
    shared, sizes = stems @ stems.T, np.diff(stems.indptr)
    one, other, common = runs_of(shared.indptr), shared.indices, shared.data.astype(np.float64)
    return one, other, common / (sizes[one] + sizes[other] - common)


def select(candidates: Phrases, topics: Indices, selection: str) -> Indices:
    """Returns one candidate for each topic. Ties go to the first to appear."""
    if selection == "first":
        merit: NDArray[np.number] = np.zeros(len(topics))
    elif selection == "frequent":
        merit = candidates.counts.astype(np.float64)
    else:
        one, other, overlaps = similarities(candidates.stems)
        merit = np.bincount(one, overlaps * (topics[one] == topics[other]), len(topics)).round(10)
    return np.lexsort((-merit, topics))[bounds_of(np.bincount(topics))[:-1]]
