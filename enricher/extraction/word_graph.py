"""For methods that score words: the content words, their graph, and phrases' summed scores."""

from collections.abc import Callable
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import cg

from enricher.arrays import Doubles, Indices
from enricher.extraction.candidates.letters import among
from enricher.extraction.candidates.noun_phrases import published_spans
from enricher.extraction.candidates.phrases import Phrases, gather
from enricher.extraction.candidates.token_classes import published_classes
from enricher.extraction.key_weights import KeyWeights, weighed
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.topicrank.graph import DAMPING, best_first, rank
from enricher.keys.group import DocumentGroup
from enricher.keys.vocabulary.listed import Listed

# A graph of more nodes than this is ranked as a sparse matrix.
_LARGEST_DENSE = 300


class ContentWords(NamedTuple):
    """A document's nouns and adjectives, as the nodes of a graph."""

    # Each node's stem.
    stems: Indices
    # Each occurrence's token, and its node.
    positions: Indices
    nodes: Indices


def stem_scores(group: DocumentGroup, score: Callable[[ContentWords], Doubles]) -> Doubles:
    """Returns a score for each of the group's stems. `score` gives those of one document."""
    (content,) = among(published_classes(group), "ANP").nonzero()
    scores = np.zeros(len(group.stems))
    for positions in np.split(content, content.searchsorted(group.document_bounds[1:-1])):
        if len(positions):
            stems, nodes = np.unique(group.stems[positions], return_inverse=True)
            scores[stems] = score(ContentWords(stems, positions, nodes))
    return scores


def window_graph(positions: Indices, nodes: Indices, size: int, window: int) -> csr_array:
    """Returns edge weights: how often two nodes occur within `window` tokens. 2 is side by side.

    `positions` rise strictly, and `nodes` gives the node at each.
    """
    ahead = np.arange(len(positions))[:, None] + np.arange(1, window)
    first, step = np.nonzero(ahead < np.searchsorted(positions, positions + window)[:, None])
    left, right = nodes[first], nodes[first + step + 1]
    left, right = left[left != right], right[left != right]
    ends = np.concatenate([left, right]), np.concatenate([right, left])
    return csr_array((np.ones(2 * len(left)), ends), shape=(size, size))


def rank_undirected(weights: csr_array) -> Doubles:
    """Returns each node's PageRank, without a dense matrix where the nodes are many."""
    size = weights.shape[0]
    if size <= _LARGEST_DENSE:
        return rank(weights.toarray())
    totals = np.maximum(weights.sum(axis=1), 1)
    # Divided by the totals, the scores solve a system that is symmetric and positive definite.
    system = diags_array(totals) - DAMPING * weights
    shares, _ = cg(system, np.ones(size), rtol=1e-12, M=diags_array(1 / totals))
    scores: Doubles = shares * totals
    scores /= scores.sum()
    return scores


def rank_by_words(group: DocumentGroup, context: Context, scores: Doubles, why: str) -> Ranking:
    """Ranks the published candidates by the `scores` of their stems."""
    settled = context.key_rules.settle(group, published_spans(group))
    candidates = gather(group, settled.spans, settled.listed)
    chosen, sums = summed(candidates, scores, context.key_weights)
    return Ranking(candidates, chosen, sums, lambda: repeat((None, why)))


def summed(
    candidates: Phrases, scores: Doubles, key_weights: KeyWeights | None = None
) -> tuple[Indices, Doubles]:
    """Returns the candidates, best first, and their stems' summed scores: 1 more if preferred."""
    sums = weighed(candidates.stems @ scores, candidates, key_weights)
    sums += candidates.listed == Listed.PREFERRED
    order = best_first(sums, candidates.documents)
    return order, sums[order]
