"""TF-IDF: a word weighs its count times its inverse document frequency."""

import numpy as np

from enricher.arrays import Doubles
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.word_graph import ContentWords, by_words, stem_scores
from enricher.keys.group import DocumentGroup

_WHY = "Its score sums its words' counts, each weighed by the word's rarity."


def rank(batch: DocumentGroup, context: Context) -> Ranking:
    def weigh(content: ContentWords) -> Doubles:
        stems = [batch.lexicon.stems[batch.tokens.words[at]] for at in content.stems.tolist()]
        weights: Doubles = np.bincount(content.owners) * context.frequencies.idf(stems)
        return weights / weights.sum()  # type: ignore[no-any-return]

    return by_words(batch, context, stem_scores(batch, weigh), _WHY)
