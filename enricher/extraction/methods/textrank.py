"""TextRank: neighbours among the best words are joined, which often makes few phrases.

The other candidates follow them, but are not eligible.
"""

import re
from itertools import repeat

import numpy as np

from enricher.arrays import Doubles, Flags, ranges
from enricher.extraction.candidates.matching import matches
from enricher.extraction.candidates.noun_phrases import published_spans
from enricher.extraction.candidates.phrases import gather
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
from enricher.keys.phrase_keys import keyed
from enricher.keys.spans import Spans

# As the TopicRank paper ran this baseline.
WINDOW = 2
BEST_WORDS = 10
_RUN_OF_TRUE = re.compile("\x01+")
_WHY = "It joins neighbours among the best words of the word graph."


def rank(group: DocumentGroup, context: Context) -> Ranking:
    is_best = np.zeros(len(group.stems), np.bool_)

    def word_ranks(words: ContentWords) -> Doubles:
        graph = window_graph(words.positions, words.nodes, len(words.stems), WINDOW)
        ranks = rank_undirected(graph.sign())
        is_best[words.stems[best_first(ranks)[: max(context.options.top, BEST_WORDS)]]] = True
        return ranks

    ranks, spans = stem_scores(group, word_ranks), published_spans(group)
    settled = context.key_rules.settle(group, spans.plus(_joined(group, spans, is_best)))
    candidates = gather(group, settled.spans, settled.listed)
    best_words = candidates.stems @ is_best.astype(np.float32)
    # A phrase needs all its words among the best. One that the user has named or boosted is never
    # taken apart, so one word carries it, and a preferred one needs none.
    eligible = best_words >= np.choose(
        candidates.listed, (np.diff(candidates.stems.indptr), 1, 1, 0)
    )
    chosen, scores = summed(candidates, ranks, context.key_weights)
    order = np.lexsort((~eligible[chosen], candidates.documents[chosen]))
    return Ranking(
        candidates, chosen[order], scores[order], lambda: repeat((None, _WHY)), None, eligible
    )


def _joined(group: DocumentGroup, spans: Spans, is_best: Flags) -> Spans:
    """Returns the runs of best stems that are only a part of one of the spans."""
    inside, is_marked = ranges(spans.starts, spans.ends)[0], np.zeros_like(is_best)
    is_marked[inside] = is_best[group.stems[inside]]
    starts, ends = matches(_RUN_OF_TRUE, is_marked.tobytes().decode())
    is_part = ~(np.isin(starts, spans.starts) & np.isin(ends, spans.ends))
    return keyed(group, starts[is_part], ends[is_part])
