"""Features of the words in a phrase."""

import numpy as np

from enricher.extraction.scoring.features import word_traits
from enricher.extraction.scoring.features.declaring import (
    Family,
    Feature,
    Values,
    feature,
    features,
    formulas_in,
)
from enricher.extraction.scoring.features.facts import PoolFacts
from enricher.extraction.sums import summing_matrix
from enricher.name_types import NameType

_TRAITS = formulas_in(word_traits)


@features(
    trait._replace(name=f"{which}_word_{trait.name}")
    for which in ("first", "last", "mean")
    for formula in _TRAITS
    for trait in formula.features
)
def traits(facts: PoolFacts) -> Values:
    """Each of the word traits, for the phrase's first word, for its last, and on average."""
    table = np.array([trait.compute(facts) for trait in _TRAITS], np.float32).T.copy()
    bounds, shares = facts.word_bounds, (1 / facts.sizes).astype(np.float32).repeat(facts.sizes)
    means = summing_matrix(np.arange(len(table)), bounds, len(table), shares) @ table
    return np.concatenate([table[bounds[:-1]], table[bounds[1:] - 1], means], axis=1)


@feature(Family.FREQUENCY)
def rarest_word_count(facts: PoolFacts) -> Values:
    """The logarithm of the count of its word that the document has least often."""
    return facts.least_of_words(facts.word_counts)


@feature(Family.FREQUENCY)
def commonest_word_count(facts: PoolFacts) -> Values:
    """The logarithm of the count of its word that the document has most often."""
    return np.maximum.reduceat(facts.word_counts, facts.word_bounds[:-1])


@feature(Family.WORDS, since=2)
def least_word_commonness(facts: PoolFacts) -> Values:
    """How common its rarest word is in the language."""
    return facts.least_of_words(facts.group.commonness[facts.words])


@features(Feature(f"names_{each.name.lower()}", Family.WORDS, since=2) for each in NameType)
def names(facts: PoolFacts) -> Values:
    """How often its last word is in a name of each type."""
    name_types = facts.group.tokens.name_type[facts.phrases.ends - 1]
    return facts.mean_of_occurrences(name_types[:, None] == np.array(list(NameType)))
