"""For methods that score words: the content words, their graph, and phrases' summed scores."""

from collections.abc import Callable
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import cg

from enricher.arrays import Doubles, Indices
from enricher.extraction.candidates.phrases import Listed, Phrases, gather
from enricher.extraction.candidates.spans import published_spans
from enricher.extraction.candidates.token_classes import among, published_classes
from enricher.extraction.key_weights import weighed
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.topicrank.graph import DAMPING, best_first, rank
from enricher.keys.group import DocumentGroup

_DENSE = 300


class ContentWords(NamedTuple):
    """A document's nouns and adjectives: their stems, and each occurrence's place and stem."""

    stems: Indices
    positions: Indices
    owners: Indices


def stem_scores(batch: DocumentGroup, weigh: Callable[[ContentWords], Doubles]) -> Doubles:
    """A score for each of the batch's stems, which `weigh` gives for one document's."""
    (content,) = among(published_classes(batch), "ANP").nonzero()
    scores = np.zeros(len(batch.stems))
    for positions in np.split(content, content.searchsorted(batch.bounds[1:-1])):
        if len(positions):
            stems, owners = np.unique(batch.stems[positions], return_inverse=True)
            scores[stems] = weigh(ContentWords(stems, positions, owners))
    return scores


def window_graph(positions: Indices, nodes: Indices, size: int, window: int) -> csr_array:
    """Edge weights: how often two nodes occur within `window` tokens, so 2 means side by side.

    `positions` rise strictly, and `nodes` gives the node at each.
    """
    ahead = np.arange(len(positions))[:, None] + np.arange(1, window)
    first, step = np.nonzero(ahead < np.searchsorted(positions, positions + window)[:, None])
    left, right = nodes[first], nodes[first + step + 1]
    left, right = left[left != right], right[left != right]
    ends = np.concatenate([left, right]), np.concatenate([right, left])
    return csr_array((np.ones(2 * len(left)), ends), shape=(size, size))


def rank_undirected(weights: csr_array) -> Doubles:
    """What `rank` gives, without a dense matrix where the nodes are many."""
    size = weights.shape[0]
    if size <= _DENSE:
        return rank(weights.toarray())
    totals = np.maximum(weights.sum(axis=1), 1)
    # Divided by the totals, the scores solve a system that is symmetric and positive definite.
    system = diags_array(totals) - DAMPING * weights
    shares, _ = cg(system, np.ones(size), rtol=1e-12, M=diags_array(1 / totals))
    scores: Doubles = shares * totals
    scores /= scores.sum()
    return scores


def by_words(batch: DocumentGroup, context: Context, scores: Doubles, why: str) -> Ranking:
    """Ranks the published candidates by the `scores` of their stems."""
    spans, listed, *_ = context.matcher.apply(batch, published_spans(batch))
    candidates = gather(batch, spans, listed)
    return Ranking(
        candidates, *summed(candidates, scores, context.weights), lambda: repeat((None, why))
    )


def summed(
    candidates: Phrases, scores: Doubles, weights: dict[str, float] | None = None
) -> tuple[Indices, Doubles]:
    """Scores each candidate as the sum over its stems, and 1 more if preferred. Best first."""
    sums = weighed(candidates.stems @ scores, candidates, weights) + (
        candidates.listed == Listed.PREFERRED
    )
    order = best_first(sums, candidates.documents)
    return order, sums[order]
