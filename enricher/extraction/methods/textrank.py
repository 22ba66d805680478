"""TextRank: neighbours among the best words are joined, which often makes few phrases.

The other candidates follow them, but are not eligible.
"""

import re
from itertools import repeat

import numpy as np

from enricher.arrays import Doubles, ranges
from enricher.extraction.candidates.phrases import gather
from enricher.extraction.candidates.spans import keyed, matched, published_spans
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.topicrank.graph import best_first
from enricher.extraction.word_graph import (
    ContentWords,
    rank_undirected,
    stem_scores,
    summed,
    window_graph,
)
from enricher.keys.group import DocumentGroup

WINDOW = 2
BEST_WORDS = 10
_RUN = re.compile("\x01+")
_WHY = "It joins neighbours among the best words of the word graph."


def rank(batch: DocumentGroup, context: Context) -> Ranking:
    is_best, marked = np.zeros((2, len(batch.stems)), np.bool_)

    def weigh(own: ContentWords) -> Doubles:
        graph = window_graph(own.positions, own.owners, len(own.stems), WINDOW)
        scores = rank_undirected(graph.sign())
        is_best[own.stems[best_first(scores)[: max(context.options.top, BEST_WORDS)]]] = True
        return scores

    weights, whole = stem_scores(batch, weigh), published_spans(batch)
    inside = ranges(whole.starts, whole.ends)[0]
    marked[inside] = is_best[batch.stems[inside]]
    starts, ends = matched(_RUN, marked.tobytes().decode())
    is_new = ~(np.isin(starts, whole.starts) & np.isin(ends, whole.ends))
    joined = keyed(batch, starts[is_new], ends[is_new])
    spans, listed, *_ = context.matcher.apply(batch, whole.plus(joined))
    candidates = gather(batch, spans, listed)
    good, sizes = candidates.stems @ is_best.astype(np.float32), np.diff(candidates.stems.indptr)
    # A phrase that the user has named is never taken apart, so one good word carries it.
    needed = np.choose(candidates.listed, (sizes, 1, 1, 0))
    eligible = good >= needed
    chosen, scores = summed(candidates, weights, context.weights)
    order = np.lexsort((~eligible[chosen], candidates.documents[chosen]))
    return Ranking(
        candidates, chosen[order], scores[order], lambda: repeat((None, _WHY)), None, eligible
    )
