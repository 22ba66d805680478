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
# A central phrase is used this often. A chief word must also be this share of the tokens, since a
# long text repeats any word. Both were set by judgement, on news.
_CENTRAL_USES = 4
_CHIEF_SHARE = 0.008
# A text of fewer tokens than this lists nearly every phrase that it has.
LONG_TEXT = 250


class Stress(NamedTuple):
    """Flags for each phrase. A single word counts inside the phrases that hold it too."""

    in_title: Flags
    is_repeated: Flags
    # Whether it is one word that is used often: a name, but no person's, or in a long text's title.
    is_chief_word: Flags
    # Whether it is a chief word, or is used often and is in the title.
    is_central: Flags


def stress_of(phrases: Phrases) -> Stress:
    """Returns how much each phrase's document makes of it."""
    group, (words, bounds) = phrases.group, phrases.words
    tokens, firsts, is_word = group.tokens, words[bounds[:-1]], np.diff(bounds) == 1
    uses = np.where(is_word, np.bincount(group.stems)[group.stems[firsts]], phrases.counts)
    # A capital inside a word, as in "iPod", makes a name whatever the tagger says.
    is_name = (tokens.pos[firsts] == Pos.PROPN) | (group.kinds[firsts] == WordKind.TECHNICAL)
    is_name &= tokens.name_type[firsts] != NameType.PERSON
    lengths = np.diff(group.document_bounds)[phrases.documents]
    in_title, is_frequent = _are_in_title(phrases), uses >= _CENTRAL_USES
    is_chief = is_word & is_frequent & (uses >= _CHIEF_SHARE * lengths)
    is_chief &= is_name | (in_title & (lengths >= LONG_TEXT))
    return Stress(in_title, uses > 1, is_chief, is_chief | (in_title & is_frequent))


def _are_in_title(phrases: Phrases) -> Flags:
    """Whether each phrase occurs in the title. Any word with its stem will do for a single word."""
    group, starts, ends = phrases.group, phrases.starts, phrases.ends
    (breaks,) = np.nonzero(group.tokens.pos == Pos.SPACE)
    firsts = group.document_bounds[:-1]
    title_ends = breaks[breaks.searchsorted(firsts)]
    title_ends[title_ends - firsts > TITLE_TOKENS] = 0
    earliest = np.where(ends - starts == 1, group.stems[starts], starts)
    in_title = np.zeros(len(phrases.keys), np.bool_)
    in_title[phrases.phrase_of[earliest < title_ends[group.documents[starts]]]] = True
    return in_title
