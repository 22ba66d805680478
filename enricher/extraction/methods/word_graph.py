"""The graph of a text's nouns and adjectives, joined where they occur near one another."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import cg

from enricher.extraction.candidates.token_classes import published_classes
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.extraction.topicrank.ranking import DAMPING, rank
from enricher.text.tokens import Tokens

_DENSE = 300


@dataclass(frozen=True, slots=True)
class ContentWords:
    """Distinct stems in order of first appearance. The arrays have an entry per occurrence."""

    stems: list[str]
    positions: NDArray[np.intp]
    owners: NDArray[np.intp]


def content_words(tokens: Tokens, lexicon: Lexicon) -> ContentWords:
    """The nouns, proper nouns and adjectives, less symbols and stop words."""
    classes = published_classes(tokens, lexicon)
    positions = [at for at, letter in enumerate(classes) if letter in "ANP"]
    index: dict[str, int] = {}
    owners = [index.setdefault(lexicon.stems[tokens.words[at]], len(index)) for at in positions]
    return ContentWords(list(index), np.array(positions, np.intp), np.array(owners, np.intp))


def window_graph(
    positions: NDArray[np.intp], nodes: NDArray[np.intp], size: int, window: int
) -> csr_array:
    """Edge weights: how often two nodes occur within `window` tokens, so 2 means side by side.

    `positions` rise strictly, and `nodes` gives the node at each.
    """
    ahead = np.arange(len(positions))[:, None] + np.arange(1, window)
    first, step = np.nonzero(ahead < np.searchsorted(positions, positions + window)[:, None])
    left, right = nodes[first], nodes[first + step + 1]
    left, right = left[left != right], right[left != right]
    ends = np.concatenate([left, right]), np.concatenate([right, left])
    return csr_array((np.ones(2 * len(left)), ends), shape=(size, size))


def rank_undirected(weights: csr_array) -> NDArray[np.float64]:
    """What `rank` gives, without a dense matrix where the nodes are many."""
    size = weights.shape[0]
    if size <= _DENSE:
        return rank(weights.toarray())
    totals = np.maximum(weights.sum(axis=1), 1)
    # Divided by the totals, the scores solve a system that is symmetric and positive definite.
    system = diags_array(totals) - DAMPING * weights
    shares, _ = cg(system, np.ones(size), rtol=1e-12, M=diags_array(1 / totals))
    scores: NDArray[np.float64] = shares * totals
    scores /= scores.sum()
    return scores
