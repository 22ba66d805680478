"""SingleRank: words are ranked on a graph whose edges count their meetings."""

from enricher.arrays import Doubles
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.word_graph import (
    ContentWords,
    rank_by_words,
    rank_undirected,
    stem_scores,
    window_graph,
)
from enricher.keys.group import DocumentGroup

# In tokens, as the TopicRank paper ran this baseline.
WINDOW = 10
_WHY = "Its score sums its words' ranks in the word graph."


def rank(group: DocumentGroup, context: Context) -> Ranking:
    return rank_by_words(group, context, stem_scores(group, _word_ranks), _WHY)


def _word_ranks(words: ContentWords) -> Doubles:
    return rank_undirected(window_graph(words.positions, words.nodes, len(words.stems), WINDOW))
