"""Topics: candidates clustered by the stems they share, and the one that stands for each."""

from collections import Counter
from collections.abc import Sequence, Set
from itertools import chain

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from enricher.extraction.candidates.spans import Candidates
from enricher.text.tokens import Doubles, Indices

MIN_SIMILARITY = 0.25
_DENSE = 150


def find_topics(stems: Sequence[Set[str]]) -> Indices:
    """Each candidate's topic, by average linkage. Topics are numbered by first appearance."""
    uses = Counter(chain.from_iterable(stems))
    shared = {stem for stem, count in uses.items() if count > 1}
    # A candidate that shares no stem can join nothing, so it need not be compared.
    linked = [index for index, own in enumerate(stems) if not shared.isdisjoint(own)]
    leaders = list(range(len(stems)))
    if linked:
        distances = squareform(1 - similarities([stems[i] for i in linked]), checks=False)
        merges = linkage(distances, "average")
        # The margin keeps an average of exactly the threshold from being lost to rounding.
        close = merges[merges[:, 2] <= 1 - MIN_SIMILARITY + 1e-9, :2].astype(np.intp).tolist()
        roots = list(range(len(linked) + len(close)))
        for cluster in reversed(range(len(close))):
            left, right = close[cluster]
            roots[left] = roots[right] = roots[len(linked) + cluster]
        for candidate, root in zip(linked, roots, strict=False):
            leaders[candidate] = len(stems) + root
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(leader, len(numbers)) for leader in leaders], np.intp)


def similarities(stems: Sequence[Set[str]]) -> Doubles:
    """The Jaccard overlap of every pair of stem sets."""
    columns: dict[str, int] = {}
    used = [columns.setdefault(stem, len(columns)) for own in stems for stem in own]
    sizes = np.array([len(own) for own in stems])
    rows = np.arange(len(stems)).repeat(sizes)
    if len(stems) <= _DENSE:
        members = np.zeros((len(stems), len(columns)))
        members[rows, used] = 1
        common = members @ members.T
        overlap: Doubles = common / np.maximum(sizes[:, None] + sizes - common, 1)
        return overlap
    sparse = csr_array((np.ones(len(used)), (rows, used)), shape=(len(stems), len(columns)))
    pairs = (sparse @ sparse.T).tocoo()
    overlap = np.zeros((len(stems), len(stems)))
    overlap[pairs.row, pairs.col] = pairs.data / (sizes[pairs.row] + sizes[pairs.col] - pairs.data)
    return overlap


def select(candidates: Candidates, topics: Indices, selection: str) -> list[int]:
    """One candidate for each topic. Ties go to the first to appear."""
    if selection == "first":
        merit = np.zeros(len(topics))
    elif selection == "frequent":
        merit = candidates.counts.astype(np.float64)
    else:
        same_topic = topics[:, None] == topics
        merit = (similarities(candidates.stems) * same_topic).sum(axis=1).round(10)
    order = np.lexsort((-merit, topics))
    firsts = np.searchsorted(topics[order], np.arange(topics.max(initial=-1) + 1))
    chosen: list[int] = order[firsts].tolist()
    return chosen
