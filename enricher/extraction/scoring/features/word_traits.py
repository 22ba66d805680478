"""Traits that each word of a phrase has. Each function gives a value for each of `facts.words`.

`of_words.py` makes three features of a trait, such as `first_word_plural`, `last_word_plural` and
`mean_word_plural`.
"""

import numpy as np

from enricher.extraction.candidates.letters import among
from enricher.extraction.scoring.features.declaring import (
    Family,
    Values,
    feature,
)
from enricher.extraction.scoring.features.facts import PoolFacts
from enricher.keys.word_kinds import WordKind


@feature(Family.WORDS)
def letters(facts: PoolFacts) -> Values:
    """Its length in characters."""
    return facts.group.letters[facts.words]


@feature(Family.WORDS)
def commonness(facts: PoolFacts) -> Values:
    """How common it is in the language."""
    return facts.group.commonness[facts.words]


@feature(Family.WORDS)
def capital(facts: PoolFacts) -> Values:
    """Whether it begins with a capital."""
    return facts.group.is_capitalised[facts.words]


@feature(Family.WORDS)
def technical(facts: PoolFacts) -> Values:
    """Whether it is written as "GPU", "iPod" or "C++" are."""
    return facts.group.kinds[facts.words] == WordKind.TECHNICAL


@feature(Family.WORDS)
def hyphen(facts: PoolFacts) -> Values:
    """Whether it has a hyphen."""
    return facts.group.has_hyphen[facts.words]


@feature(Family.WORDS)
def plural(facts: PoolFacts) -> Values:
    """Whether it looks like a plural."""
    return facts.group.is_plural[facts.words]


@feature(Family.WORDS)
def unlisted(facts: PoolFacts) -> Values:
    """Whether the dictionary lacks it."""
    return facts.group.is_unlisted[facts.words]


@feature(Family.WORDS)
def also_verb(facts: PoolFacts) -> Values:
    """Whether the dictionary lists it as a verb."""
    return facts.group.could_be_verb[facts.words]


@feature(Family.WORDS)
def also_adjective(facts: PoolFacts) -> Values:
    """Whether the dictionary lists it as an adjective."""
    return facts.group.could_be_adjective[facts.words]


@feature(Family.WORDS)
def vague(facts: PoolFacts) -> Values:
    """Whether it is on the grammar's list of words that say nothing."""
    return facts.group.is_vague[facts.words]


@feature(Family.WORDS)
def general(facts: PoolFacts) -> Values:
    """Whether it is on the grammar's list of words that are at home in any field."""
    return facts.group.is_general[facts.words]


@feature(Family.WORDS)
def adjective(facts: PoolFacts) -> Values:
    """Whether it is an adjective here."""
    return among(facts.word_classes, "A")


@feature(Family.WORDS)
def name(facts: PoolFacts) -> Values:
    """Whether it is a name here."""
    return among(facts.word_classes, "PCS")


@feature(Family.WORDS)
def participle(facts: PoolFacts) -> Values:
    """Whether it is a participle here."""
    return among(facts.word_classes, "E")


@feature(Family.WORDS)
def gerund(facts: PoolFacts) -> Values:
    """Whether it is a gerund here."""
    return among(facts.word_classes, "G")


@feature(Family.WORDS)
def link(facts: PoolFacts) -> Values:
    """Whether it is a preposition, a determiner or an ampersand."""
    return among(facts.word_classes, "lod&")


@feature(Family.FREQUENCY)
def count(facts: PoolFacts) -> Values:
    """The logarithm of its stem's count in the document."""
    return facts.word_counts


@feature(Family.PLACE)
def first(facts: PoolFacts) -> Values:
    """The logarithm of its stem's first place."""
    return np.log1p(facts.token_places[facts.word_stems])


@feature(Family.PLACE)
def in_title(facts: PoolFacts) -> Values:
    """Whether its stem is in the title."""
    return facts.token_in_title[facts.word_stems]


@feature(Family.PLACE)
def in_opening(facts: PoolFacts) -> Values:
    """The logarithm of its stem's count in the opening."""
    stems = facts.group.stems
    counts = np.bincount(stems[facts.token_in_opening], minlength=len(stems))
    return np.log1p(counts[facts.word_stems])
