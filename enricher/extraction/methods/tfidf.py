"""TF-IDF: a word weighs its count times its inverse document frequency."""

import numpy as np

from enricher.arrays import Doubles
from enricher.extraction.ranking import Context, Ranking
from enricher.extraction.word_graph import ContentWords, rank_by_words, stem_scores
from enricher.keys.group import DocumentGroup

_WHY = "Its score sums its words' counts, each weighed by the word's rarity."


def rank(group: DocumentGroup, context: Context) -> Ranking:
    def word_weights(words: ContentWords) -> Doubles:
        stems = [group.lexicon.stems[group.tokens.words[token]] for token in words.stems.tolist()]
        weights: Doubles = np.bincount(words.nodes) * context.frequencies.idf(stems)
        return weights / weights.sum()  # type: ignore[no-any-return]

    return rank_by_words(group, context, stem_scores(group, word_weights), _WHY)
