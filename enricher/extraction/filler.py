"""Filler: the keys that many of a collection's documents have, and that say little about any.

A short text lists nearly every phrase that it has, so these would add up to the largest facets.
They are left to the further keys, unless a document has nothing else.
"""

from itertools import compress

import numpy as np

from enricher.arrays import Flags, Indices
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.key_weights import Evidence
from enricher.extraction.scoring.choice import ALWAYS_LISTED
from enricher.extraction.stress import LONG_TEXT
from enricher.keys.vocabulary.listed import Listed

# The limits were set by judgement, on bug reports and support requests.
# So many documents must mention a key before it is judged.
_LEAST_MENTIONS = 8
# A key is background if it is in a title, or is repeated, this much less often than the usual key.
_LEAST_STRESS = 0.25
# A word is weak if its usual score is below this, even in the documents that are about it.
_WEAK_SCORE = 0.15


def without_filler(eligible: Flags, phrases: Phrases, seen: Evidence, chosen: Indices) -> Flags:
    """Returns `eligible` less the filler. A document with nothing else keeps its best phrase."""
    is_judged = seen.has_use & (seen.mention >= _LEAST_MENTIONS) & (phrases.listed == Listed.NO)
    documents, firsts = np.unique(phrases.documents[chosen], return_index=True)
    is_in_short_text = np.diff(phrases.group.document_bounds)[phrases.documents] < LONG_TEXT
    has_many = np.bincount(phrases.documents, eligible)[phrases.documents] > ALWAYS_LISTED
    is_empty = _are_empty(phrases, eligible & is_judged & has_many)
    best = chosen[firsts]
    is_empty[best] &= ~(seen.stress.in_title & seen.stress.is_repeated)[best]
    is_filler = _are_background(seen) | (is_in_short_text & _are_weak(phrases, seen)) | is_empty
    kept: Flags = eligible & ~(is_judged & is_filler)
    has_none = np.bincount(phrases.documents, kept)[documents] == 0
    kept[best[has_none]] = True
    return kept


def _are_background(seen: Evidence) -> Flags:
    """Whether each is only ever said in passing, here too: "clean profile" in bug reports."""
    usual = (seen.collection.titled_share + seen.collection.repeated_share) * seen.mention
    is_seldom_stressed = seen.titled + seen.repeated < _LEAST_STRESS * usual
    return is_seldom_stressed & ~seen.stress.in_title & ~seen.stress.is_repeated


def _are_weak(phrases: Phrases, seen: Evidence) -> Flags:
    """Whether each is a word that usually scores low, and does no better here: "item".

    To do better is to score twice the limit, or to reach it and be central to the document.
    """
    is_word = np.diff(phrases.words[1]) == 1
    is_weak = is_word & (seen.usual_percent > 0) & (seen.usual_percent < 100 * _WEAK_SCORE)
    does_better = seen.scores >= np.where(seen.stress.is_central, _WEAK_SCORE, 2 * _WEAK_SCORE)
    is_weak_here: Flags = is_weak & ~does_better
    return is_weak_here


def _are_empty(phrases: Phrases, is_tried: Flags) -> Flags:
    """Whether each is a word that nobody files documents under, by the language's lists: "page"."""
    is_empty, empty_words = is_tried.copy(), phrases.group.grammar.empty_words
    is_empty[is_tried] = [key in empty_words for key in compress(phrases.keys, is_tried.tolist())]
    return is_empty
