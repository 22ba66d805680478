"""Features that each occurrence has. A phrase takes their mean over its occurrences."""

import numpy as np

from enricher.extraction.scoring.features.declaring import (
    Family,
    Feature,
    Values,
    feature,
    features,
)
from enricher.extraction.scoring.features.facts import PoolFacts
from enricher.extraction.scoring.pool import PART, WIDER
from enricher.text.tokens import Pos

_NEIGHBOURS = {
    "determiner": (Pos.DET, Pos.PRON),
    "preposition": (Pos.ADP,),
    "verb": (Pos.VERB,),
    "auxiliary": (Pos.AUX,),
    "conjunction": (Pos.CCONJ,),
    "punctuation": (Pos.PUNCT,),
    "break": (Pos.SPACE,),
    "number": (Pos.NUM, Pos.SYM),
    "noun": (Pos.NOUN, Pos.PROPN),
    "adjective": (Pos.ADJ,),
}
# A row for each part of speech, with 1 under the kind of neighbour that it is.
_BY_POS = np.array([[pos in tags for tags in _NEIGHBOURS.values()] for pos in Pos], np.float32)


@features(Feature(f"after_{name}", Family.NEIGHBOURS) for name in _NEIGHBOURS)
def after(facts: PoolFacts) -> Values:
    """How often it comes after each kind of word. A break comes before a document's first word."""
    previous = facts.group.tokens.pos[facts.phrases.starts - 1]
    return facts.mean_of_occurrences(_BY_POS.take(previous, axis=0))


@features(Feature(f"before_{name}", Family.NEIGHBOURS) for name in _NEIGHBOURS)
def before(facts: PoolFacts) -> Values:
    """How often it comes before each kind of word."""
    following = facts.group.tokens.pos[facts.phrases.ends]
    return facts.mean_of_occurrences(_BY_POS.take(following, axis=0))


@feature(Family.LENGTH)
def whole(facts: PoolFacts) -> Values:
    """How often it is a whole candidate."""
    return facts.mean_of_occurrences(facts.is_alone)


@feature(Family.LENGTH)
def part(facts: PoolFacts) -> Values:
    """How often it is a part of a candidate."""
    return facts.mean_of_occurrences(facts.pool.origins == PART)


@feature(Family.LENGTH)
def wider(facts: PoolFacts) -> Values:
    """How often it goes beyond a candidate."""
    return facts.mean_of_occurrences(facts.pool.origins == WIDER)


@feature(Family.TOPIC)
def source_score(facts: PoolFacts) -> Values:
    """The logarithm of the score of the topics that it comes from."""
    topics = facts.pool.topics[facts.pool.sources]
    return facts.mean_of_occurrences(np.log(facts.topic_scores)[topics])


@feature(Family.PLACE)
def place(facts: PoolFacts) -> Values:
    """Its mean place, as a share of the document's length."""
    return facts.mean_of_occurrences(facts.places / facts.lengths[facts.phrases.phrase_of])
