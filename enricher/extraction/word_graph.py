"""For methods that score words: the content words, their graph, and phrases' summed scores."""

from collections.abc import Sequence, Set
from itertools import repeat
from math import fsum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import cg

from enricher.extraction.candidates.spans import Candidates, gather, published_spans
from enricher.extraction.candidates.token_classes import published_classes
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.topicrank.graph import DAMPING, best_first, rank
from enricher.text.tokens import Doubles, Indices, Tokens

_DENSE = 300


class ContentWords(NamedTuple):
    """Distinct stems in order of first appearance. The arrays have an entry per occurrence."""

    stems: list[str]
    positions: Indices
    owners: Indices


def content_words(tokens: Tokens, lexicon: Lexicon) -> ContentWords:
    """The nouns, proper nouns and adjectives, less symbols and stop words."""
    classes = published_classes(tokens, lexicon)
    positions = [at for at, letter in enumerate(classes) if letter in "ANP"]
    index: dict[str, int] = {}
    owners = [index.setdefault(lexicon.stems[tokens.words[at]], len(index)) for at in positions]
    return ContentWords(list(index), np.array(positions, np.intp), np.array(owners, np.intp))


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


def by_words(
    tokens: Tokens, context: Context, stems: Sequence[str], scores: Doubles, why: str
) -> Ranking:
    """Ranks the published candidates by the `scores` of their stems, which sum to 1."""
    matches = context.matcher.apply(tokens, published_spans(tokens, context.lexicon))
    candidates = gather(tokens, context.lexicon, matches.spans, matches.preferred)
    scored = summed(candidates, stems, scores, matches.preferred)
    return Ranking(candidates, scored, lambda: repeat((None, why)))


def summed(
    candidates: Candidates, stems: Sequence[str], scores: Doubles, preferred: Set[str]
) -> list[tuple[int, float]]:
    """Scores each candidate as the sum over its stems, and 1 more if preferred. Best first."""
    of_stem = dict(zip(stems, scores.tolist(), strict=True))
    # `fsum` is exact, so the order of a set, which follows the hash seed, cannot show.
    sums = [
        fsum([of_stem.get(stem, 0) for stem in own]) + (key in preferred)
        for key, own in zip(candidates.keys, candidates.stems, strict=True)
    ]
    return [(each, sums[each]) for each in best_first(np.array(sums)).tolist()]
