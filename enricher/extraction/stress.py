"""How much a document makes of each of its phrases: whether its title has it, and how often."""

from typing import NamedTuple

import numpy as np

from enricher.arrays import Flags
from enricher.extraction.candidates.phrases import Phrases
from enricher.keys.word_kinds import WordKind
from enricher.name_types import NameType
from enricher.text.tokens import Pos

# A first passage of more tokens than this is no title.
TITLE_TOKENS = 25
# A central phrase is used this often. A name outside the title must also be this share of the
# tokens, since a long text repeats any name. Both were set by judgement, on news.
_CENTRAL_USES = 4
_CENTRAL_SHARE = 0.008


class Stress(NamedTuple):
    """Flags for each phrase. A single word counts inside the phrases that hold it too."""

    in_title: Flags
    is_repeated: Flags
    # Whether it is used often and is a one-word name, but no person's.
    is_chief_name: Flags
    # Whether it is such a name, or is used as often and is in the title.
    is_central: Flags


def stress_of(phrases: Phrases) -> Stress:
    """Returns how much each phrase's document makes of it."""
    group, (words, bounds) = phrases.group, phrases.words
    tokens, firsts, is_word = group.tokens, words[bounds[:-1]], np.diff(bounds) == 1
    uses = np.where(is_word, np.bincount(group.stems)[group.stems[firsts]], phrases.counts)
    # A capital inside a word, as in "iPod", makes a name whatever the tagger says.
    is_name = (tokens.pos[firsts] == Pos.PROPN) | (group.kinds[firsts] == WordKind.TECHNICAL)
    is_name &= is_word & (tokens.name_type[firsts] != NameType.PERSON)
    is_name &= uses >= _CENTRAL_SHARE * np.diff(group.document_bounds)[phrases.documents]
    in_title, is_frequent = _are_in_title(phrases), uses >= _CENTRAL_USES
    return Stress(in_title, uses > 1, is_name & is_frequent, (in_title | is_name) & is_frequent)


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
