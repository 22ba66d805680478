"""Filler: the keys that many of a collection's documents have, and that say little about any.

A short text lists nearly every phrase that it has, so these would add up to the largest facets.
They are left to the further keys, unless a document has nothing else.
"""

import numpy as np

from enricher.arrays import Flags, Indices
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.key_weights import Evidence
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
    kept: Flags = eligible & ~(is_judged & (_are_background(seen) | _are_weak(phrases, seen)))
    documents, firsts = np.unique(phrases.documents[chosen], return_index=True)
    has_none = np.bincount(phrases.documents, kept)[documents] == 0
    kept[chosen[firsts[has_none]]] = True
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
    is_in_short_text = np.diff(phrases.group.document_bounds)[phrases.documents] < LONG_TEXT
    is_weak_here: Flags = is_weak & is_in_short_text & ~does_better
    return is_weak_here
