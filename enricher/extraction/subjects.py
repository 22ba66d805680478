"""Weighs a document's phrases by what the rest of its collection is about."""

from itertools import repeat

import numpy as np

from enricher.collection.learnt import Keys
from enricher.extraction.candidates.phrases import Listed, Phrases
from enricher.extraction.lexicon.lexicon import Kind
from enricher.text.tokens import Doubles, Flags, Pos

# Each is a factor on a phrase's odds.
BOOST = 3.0
_UNSHARED = 0.7
_CENTRAL = 4.0
# The scorer thinks little of a word that mostly stands inside longer phrases.
_LEAST_CENTRAL = 0.12
# How fast a subject gains with the documents about it, and the most of those that count.
_GAIN, _MOST_SHARING = 0.4, 10
# A key loses where fewer than this share of the documents that mention it are about it.
_POINTED, _LOSS = 0.5, 1.0
# It also loses where more than this share of all documents mention it, and this many.
_EVERYWHERE, _FEWEST_EVERYWHERE = 0.15, 20
_LEAST_MENTIONS = 3
_LONGEST_TITLE = 25


def subject_weights(keys: Keys) -> dict[str, float]:
    """Each learnt key's factor. One of the documents about it may be the one in hand."""
    everywhere = max(_EVERYWHERE * keys.documents, _FEWEST_EVERYWHERE)
    return {
        key: max(1, min(about, _MOST_SHARING)) ** _GAIN
        * min(1, (about + 0.3) / (mention + 1) / _POINTED) ** _LOSS
        * min(1, everywhere / mention)
        for key, about, mention, _ in keys.subjects.values()
    }


def central(phrases: Phrases) -> Flags:
    """Whether each phrase is several times in its text, and in the title or else a brand."""
    batch, (tokens, bounds) = phrases.batch, phrases.words
    (breaks,) = np.nonzero(batch.tokens.pos == Pos.SPACE)
    firsts = batch.bounds[:-1]
    ends = breaks[breaks.searchsorted(firsts)]
    in_title = batch.stems < np.where(ends - firsts <= _LONGEST_TITLE, ends, 0)[batch.documents]
    is_titled = np.zeros(len(phrases.keys), np.bool_)
    is_titled[phrases.owners[in_title[phrases.starts] & in_title[phrases.ends - 1]]] = True
    # A single word counts inside the names that hold it too.
    uses = np.bincount(batch.stems)[batch.stems[tokens[bounds[:-1]]]] * (np.diff(bounds) == 1)
    is_frequent: Flags = np.maximum(phrases.counts, uses) > _LEAST_MENTIONS
    is_brand: Flags = batch.kinds[tokens[bounds[:-1]]] == Kind.TECHNICAL
    is_pressed: Flags = uses > _LEAST_MENTIONS + 1
    return (is_titled & is_frequent) | (is_brand & is_pressed)


def weighed(scores: Doubles, phrases: Phrases, weights: dict[str, float] | None) -> Doubles:
    """Scores from 0 to 1, with their odds raised for shared subjects and for boosted keys."""
    factors: Doubles = np.where(phrases.listed == Listed.BOOSTED, BOOST, 1.0)
    if weights is not None:
        own = np.fromiter(map(weights.get, phrases.keys, repeat(np.nan)), np.float64, len(scores))
        is_known = ~np.isnan(own)
        factors *= np.where(is_known, own, _UNSHARED)
        is_plain = is_known & central(phrases)
        factors *= np.where(is_plain, _CENTRAL, 1)
        scores = np.where(is_plain, scores.clip(_LEAST_CENTRAL), scores)
    return scores * factors / (1 + scores * (factors - 1))
