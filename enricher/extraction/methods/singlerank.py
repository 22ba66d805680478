"""SingleRank: words are ranked on a graph whose edges count their meetings."""

from collections.abc import Iterator, Sequence

from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.word_graph import by_words, content_words, rank_undirected, window_graph
from enricher.text.tokens import Tokens

WINDOW = 10
_WHY = "Its score sums its words' ranks in the word graph."


def rank(documents: Sequence[Tokens], context: Context) -> Iterator[Ranking]:
    for tokens in documents:
        stems, positions, owners = content_words(tokens, context.lexicon)
        graph = window_graph(positions, owners, len(stems), WINDOW)
        yield by_words(tokens, context, stems, rank_undirected(graph), _WHY)
