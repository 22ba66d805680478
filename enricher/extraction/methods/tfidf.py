"""TF-IDF: a word weighs its count times its inverse document frequency."""

from collections.abc import Iterator, Sequence

import numpy as np

from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.word_graph import by_words, content_words
from enricher.text.tokens import Tokens

_WHY = "Its score sums its words' counts, each weighed by the word's rarity."


def rank(documents: Sequence[Tokens], context: Context) -> Iterator[Ranking]:
    for tokens in documents:
        content = content_words(tokens, context.lexicon)
        weights = np.bincount(content.owners) * context.frequencies.idf(content.stems)
        yield by_words(tokens, context, content.stems, weights / weights.sum(), _WHY)
