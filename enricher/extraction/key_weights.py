"""Weighs a document's phrases by what the rest of its collection is about."""

from itertools import repeat

import numpy as np

from enricher.arrays import Doubles, Flags
from enricher.extraction.candidates.phrases import Listed, Phrases
from enricher.keys.lexicon import WordKind
from enricher.learnt import LearntKeys
from enricher.text.tokens import NameType, Pos

# Each is a factor on a phrase's odds.
BOOST = 3.0
_UNSHARED = 0.77
_CENTRAL = 4.0
# The scorer thinks little of a word that mostly stands inside longer phrases.
_LEAST_CENTRAL = 0.28
# How fast a subject gains with the documents about it, up to so many. A plain word does not.
_NAME_GAIN, _PHRASE_GAIN, _MOST_SHARING = 0.62, 0.4, 10
# A key loses where fewer than this share of the documents that mention it are about it.
_POINTED, _LOSS = 0.3, 0.7
# It also loses where more than this share of all documents mention it, and this many.
_EVERYWHERE, _FEWEST_EVERYWHERE = 0.15, 20
_TITLED_USES, _NAME_USES, _NAME_SHARE = 4, 5, 0.008
_LONGEST_TITLE = 25
_OF_NAMES = (WordKind.CAPITALISED, WordKind.TECHNICAL)
# In tokens. A shorter text lists a word's phrases instead, and a longer one repeats any word.
_PLAIN_WORD_TEXTS = (230, 2000)


def subject_weights(keys: LearntKeys) -> dict[str, float]:
    """Each learnt key's factor. One of the documents about it may be the one in hand."""
    everywhere = max(_EVERYWHERE * keys.documents, _FEWEST_EVERYWHERE)
    return {
        key: max(1, min(about, _MOST_SHARING)) ** gain
        * min(1, (about + 0.3) / (mention + 1) / _POINTED) ** _LOSS
        * min(1, everywhere / mention)
        for key, about, mention, label in keys.shared.values()
        for gain in [_PHRASE_GAIN * (" " in key) if label.islower() else _NAME_GAIN]
    }


def central(phrases: Phrases) -> Flags:
    """Whether each phrase is often in its text, and either in the title or a one-word name."""
    batch, (words, bounds) = phrases.batch, phrases.words
    tokens, heads, is_word = batch.tokens, words[bounds[:-1]], np.diff(bounds) == 1
    (breaks,) = np.nonzero(tokens.pos == Pos.SPACE)
    firsts, lengths = batch.bounds[:-1], np.diff(batch.bounds)[phrases.documents]
    ends = breaks[breaks.searchsorted(firsts)]
    in_title = batch.stems < np.where(ends - firsts <= _LONGEST_TITLE, ends, 0)[batch.documents]
    is_titled = np.zeros(len(phrases.keys), np.bool_)
    is_titled[phrases.owners[in_title[phrases.starts] & in_title[phrases.ends - 1]]] = True
    # A single word counts inside the names that hold it too.
    uses = np.where(is_word, np.bincount(batch.stems)[batch.stems[heads]], phrases.counts)
    # A capital inside a word, as in "iPod", makes a name whatever the tagger says.
    is_name = (tokens.pos[heads] == Pos.PROPN) | ~batch.has("capital")[heads]
    is_name &= np.isin(batch.kinds[heads], _OF_NAMES) & is_word
    is_titled &= ~is_word | is_name | (np.digitize(lengths, _PLAIN_WORD_TEXTS) == 1)
    is_name &= (tokens.names[heads] + 1) // 2 != NameType.PERSON
    is_pressed: Flags = is_name & (uses >= np.maximum(_NAME_USES, _NAME_SHARE * lengths))
    return is_pressed | (is_titled & (uses >= _TITLED_USES))


def weighed(scores: Doubles, phrases: Phrases, weights: dict[str, float] | None) -> Doubles:
    """Scores from 0 to 1, with their odds raised for shared subjects and for boosted keys."""
    is_boosted = phrases.listed == Listed.BOOSTED
    factors: Doubles = np.where(is_boosted, BOOST, 1.0)
    if weights is not None:
        own = np.fromiter(map(weights.get, phrases.keys, repeat(np.nan)), np.float64, len(scores))
        is_known = ~np.isnan(own)
        learnt = np.where(is_known, own, _UNSHARED)
        # No penalty that was learnt may undo a boost.
        factors *= np.where(is_boosted, learnt.clip(1), learnt)
        is_plain = is_known & central(phrases)
        factors *= np.where(is_plain, _CENTRAL, 1)
        scores = np.where(is_plain, scores.clip(_LEAST_CENTRAL), scores)
    return scores * factors / (1 + scores * (factors - 1))
