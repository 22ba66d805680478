"""Features from static word vectors. All are zero in a language that has none."""

import numpy as np

from enricher.extraction.scoring.features.declaring import (
    Family,
    Feature,
    Values,
    feature,
    features,
)
from enricher.extraction.scoring.features.facts import PoolFacts

# Cosines vary little, so they are stretched to about the size of the other features.
_STRETCH = 4
# The vectors' first dimensions hold the most, and these many are features.
_DIMENSIONS = 48


@feature(Family.MEANING, since=2)
def like_document(facts: PoolFacts) -> Values:
    """Its cosine with the words of all the document's phrases."""
    return _STRETCH * facts.vectors.to_document


@feature(Family.MEANING, since=2)
def like_opening(facts: PoolFacts) -> Values:
    """Its cosine with those of them that are in the opening."""
    return _STRETCH * facts.vectors.to_opening


@feature(Family.MEANING, since=2)
def like_title(facts: PoolFacts) -> Values:
    """Its cosine with those of them that are in the title."""
    return _STRETCH * facts.vectors.to_title


@feature(Family.MEANING, since=2)
def like_document_beside_best(facts: PoolFacts) -> Values:
    """How far its cosine with the document falls short of the best phrase's."""
    cosines, documents = facts.vectors.to_document, facts.phrases.documents
    best = np.zeros(len(facts.group), np.float32)
    np.maximum.at(best, documents, cosines)
    return _STRETCH * (cosines - best[documents])


@feature(Family.WORDS, since=2)
def word_pieces(facts: PoolFacts) -> Values:
    """How many pieces its words take on average. A rare or made-up word takes several."""
    pieces = (facts.group.word_pieces[facts.word_stems] > 0).sum(axis=1)
    return np.add.reduceat(pieces, facts.word_bounds[:-1]) / facts.sizes


@features(Feature(f"meaning_{number}", Family.MEANING, since=2) for number in range(_DIMENSIONS))
def meaning(facts: PoolFacts) -> Values:
    """The first dimensions of its vector."""
    return facts.vectors.unit[:, :_DIMENSIONS]
