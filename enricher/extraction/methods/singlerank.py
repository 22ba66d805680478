"""SingleRank: words are ranked on a graph whose edges count their meetings."""

from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.word_graph import by_words, rank_undirected, stem_scores, window_graph
from enricher.keys.group import DocumentGroup

WINDOW = 10
_WHY = "Its score sums its words' ranks in the word graph."


def rank(batch: DocumentGroup, context: Context) -> Ranking:
    scores = stem_scores(
        batch,
        lambda own: rank_undirected(
            window_graph(own.positions, own.owners, len(own.stems), WINDOW)
        ),
    )
    return by_words(batch, context, scores, _WHY)
