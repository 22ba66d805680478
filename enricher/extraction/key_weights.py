"""Weighs a document's phrases by what the rest of its collection is about, and by any boost.

Each weight is a factor on a phrase's odds. The constants were tuned on the BBC stories, for the
measures of `evaluate --facets`, while keeping F1 at 10. None is fitted.
"""

from itertools import repeat

import numpy as np

from enricher.arrays import Doubles, Flags
from enricher.extraction.candidates.phrases import Phrases
from enricher.keys.vocabulary.listed import BOOST, Listed
from enricher.keys.word_kinds import WordKind
from enricher.learnt import LearntKeys, SharedKey
from enricher.name_types import NameType
from enricher.text.tokens import Pos

# Each shared key's weight.
KeyWeights = dict[str, float]

# The weight of a key that the collection does not share.
_UNSHARED_WEIGHT = 0.77
# A key's weight is the number of documents about it, to this power. A plain word gains nothing.
_NAME_POWER = 0.62
_PHRASE_POWER = 0.4
# More documents than this add nothing further.
_MOST_DOCUMENTS = 10
# A key loses where less than this share of the documents that mention it are about it,
_LEAST_SHARE_ABOUT = 0.3
# by the ratio of the two shares, to this power.
_PASSING_POWER = 0.7
# It also loses where more than this share of all documents mention it, and more than this many.
_EVERYWHERE_SHARE = 0.15
_EVERYWHERE_DOCUMENTS = 20

# The further weight of a shared key that is central to its document, and its least score before
# that. The scorer thinks little of a word that mostly stands inside longer phrases.
_CENTRAL_WEIGHT = 4.0
_LEAST_CENTRAL_SCORE = 0.28
# A phrase of the title is central if the text uses it this often.
_USES_IF_IN_TITLE = 4
# A one-word name is central if the text uses it this often, and in this share of its tokens.
_USES_OF_NAME = 5
_SHARE_OF_NAME = 0.008
# A first passage of more tokens than this is no title.
TITLE_TOKENS = 25
# A plain word can be central only in a text with this many tokens. A shorter text lists the word's
# phrases instead, and a longer one repeats any word.
_LENGTHS_FOR_PLAIN_WORDS = (230, 2000)


def key_weights(learnt: LearntKeys) -> KeyWeights:
    """Returns the weight of each key that a collection shares."""
    everywhere = max(_EVERYWHERE_SHARE * learnt.documents, _EVERYWHERE_DOCUMENTS)
    return {key: _weight(shared, everywhere) for key, shared in learnt.shared.items()}


def _weight(shared: SharedKey, everywhere: float) -> float:
    key, about, mention, label = shared
    power = _PHRASE_POWER * (" " in key) if label.islower() else _NAME_POWER
    gain: float = max(1, min(about, _MOST_DOCUMENTS)) ** power
    # One document more, at the least share, keeps a rare key's share from swinging.
    share_about = (about + _LEAST_SHARE_ABOUT) / (mention + 1)
    loss_in_passing: float = min(1, share_about / _LEAST_SHARE_ABOUT) ** _PASSING_POWER
    return gain * loss_in_passing * min(1, everywhere / mention)


def are_central(phrases: Phrases) -> Flags:
    """Whether each phrase is often in its text, and either in the title or a one-word name."""
    group, (words, bounds) = phrases.group, phrases.words
    tokens, firsts, is_word = group.tokens, words[bounds[:-1]], np.diff(bounds) == 1
    lengths = np.diff(group.document_bounds)[phrases.documents]
    # A single word counts inside the names that hold it too.
    uses = np.where(is_word, np.bincount(group.stems)[group.stems[firsts]], phrases.counts)
    # A capital inside a word, as in "iPod", makes a name whatever the tagger says.
    is_name = (tokens.pos[firsts] == Pos.PROPN) | ~group.is_capitalised[firsts]
    is_name &= np.isin(group.kinds[firsts], (WordKind.CAPITALISED, WordKind.TECHNICAL)) & is_word
    may_be_plain = np.digitize(lengths, _LENGTHS_FOR_PLAIN_WORDS) == 1
    in_title = _are_in_title(phrases) & (~is_word | is_name | may_be_plain)
    is_name &= tokens.name_type[firsts] != NameType.PERSON
    is_chief_name = is_name & (uses >= np.maximum(_USES_OF_NAME, _SHARE_OF_NAME * lengths))
    is_central: Flags = is_chief_name | (in_title & (uses >= _USES_IF_IN_TITLE))
    return is_central


def _are_in_title(phrases: Phrases) -> Flags:
    """Whether the title has the stems of each phrase's first and last word."""
    group = phrases.group
    (breaks,) = np.nonzero(group.tokens.pos == Pos.SPACE)
    starts = group.document_bounds[:-1]
    ends = breaks[breaks.searchsorted(starts)]
    title_has_stem = group.stems < np.where(ends - starts <= TITLE_TOKENS, ends, 0)[group.documents]
    in_title = np.zeros(len(phrases.keys), np.bool_)
    has_both_ends = title_has_stem[phrases.starts] & title_has_stem[phrases.ends - 1]
    in_title[phrases.phrase_of[has_both_ends]] = True
    return in_title


def weighed(scores: Doubles, phrases: Phrases, weights: KeyWeights | None) -> Doubles:
    """Returns scores from 0 to 1, with their odds multiplied by the keys' weights and boosts."""
    is_boosted = phrases.listed == Listed.BOOSTED
    factors: Doubles = np.where(is_boosted, BOOST, 1.0)
    if weights is not None:
        learnt = np.fromiter(map(weights.get, phrases.keys, repeat(np.nan)), float, len(scores))
        is_shared = ~np.isnan(learnt)
        learnt = np.where(is_shared, learnt, _UNSHARED_WEIGHT)
        # No penalty that was learnt may undo a boost.
        factors *= np.where(is_boosted, learnt.clip(1), learnt)
        is_central = is_shared & are_central(phrases)
        factors *= np.where(is_central, _CENTRAL_WEIGHT, 1)
        scores = np.where(is_central, scores.clip(_LEAST_CENTRAL_SCORE), scores)
    return scores * factors / (1 + scores * (factors - 1))
