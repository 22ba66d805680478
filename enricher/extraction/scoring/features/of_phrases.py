"""Features of a phrase as a whole: its topic, its counts, its places and its length."""

import numpy as np

from enricher.arrays import greater_in_run
from enricher.extraction.scoring.features.declaring import (
    Family,
    Values,
    feature,
    log,
)
from enricher.extraction.scoring.features.facts import OPENING, PoolFacts


@feature(Family.TOPIC)
def topic_score(facts: PoolFacts) -> Values:
    """Its topic's score, where the document's mean topic has 10."""
    return log(facts.topic_scores[facts.pool.topics] * 10)


@feature(Family.TOPIC)
def topic_rank(facts: PoolFacts) -> Values:
    """How many topics rank above its own."""
    scores = np.rint(facts.topic_scores * 1e8).astype(np.intp)  # Rounding must not break a tie.
    return log(greater_in_run(scores, facts.topic_documents)[facts.pool.topics])


@feature(Family.TOPIC)
def topic_size(facts: PoolFacts) -> Values:
    """How many candidates its topic has."""
    return log(np.bincount(facts.pool.ranked.topics)[facts.pool.topics])


@feature(Family.TOPIC)
def topic_count(facts: PoolFacts) -> Values:
    """How often the candidates of its topic occur."""
    return log(facts.topic_counts)


@feature(Family.FREQUENCY)
def count(facts: PoolFacts) -> Values:
    """How often it occurs, inside longer phrases too."""
    return log(facts.counts)


@feature(Family.FREQUENCY)
def count_alone(facts: PoolFacts) -> Values:
    """How often it occurs as a whole candidate."""
    return log(np.bincount(facts.phrases.phrase_of, facts.is_alone))


@feature(Family.PLACE)
def count_in_opening(facts: PoolFacts) -> Values:
    """How often it occurs in the opening."""
    return log(np.bincount(facts.phrases.phrase_of, facts.places < OPENING))


@feature(Family.ACRONYM)
def count_with_acronym(facts: PoolFacts) -> Values:
    """How often it occurs, together with its acronym or its long form."""
    counts = facts.counts.copy()
    for acronym, long_form in facts.phrases.long_forms.items():
        counts[acronym] = counts[long_form] = facts.counts[acronym] + facts.counts[long_form]
    return log(counts)


@feature(Family.FREQUENCY)
def count_rank(facts: PoolFacts) -> Values:
    """How many of the document's phrases occur more often."""
    return log(greater_in_run(facts.counts, facts.phrases.documents))


@feature(Family.FREQUENCY)
def count_of_longer(facts: PoolFacts) -> Values:
    """How often the commonest of its longer forms occurs."""
    return log(facts.counts_of_longer)


@feature(Family.FREQUENCY)
def sources(facts: PoolFacts) -> Values:
    """How many different candidates it comes from."""
    size = len(facts.counts)
    pairs = np.sort(facts.phrases.phrase_of * size + facts.pool.sources)
    return log(np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // size))


@feature(Family.PLACE)
def first(facts: PoolFacts) -> Values:
    """Its first place."""
    return log(facts.firsts)


@feature(Family.PLACE)
def first_alone(facts: PoolFacts) -> Values:
    """Its first place as a whole candidate."""
    return log(facts.firsts_alone)


@feature(Family.LENGTH)
def words(facts: PoolFacts) -> Values:
    """How many words it has."""
    return log(facts.sizes)


@feature(None)
def length(facts: PoolFacts) -> Values:
    """How many tokens its document has."""
    return log(facts.lengths)


@feature(None)
def candidates(facts: PoolFacts) -> Values:
    """How many candidates its document has."""
    return log(np.diff(facts.pool.ranked.candidates.bounds)[facts.phrases.documents])


@feature(Family.FREQUENCY)
def top_count(facts: PoolFacts) -> Values:
    """How often the document's commonest phrase occurs."""
    most = np.zeros(len(facts.group), np.intp)
    np.maximum.at(most, facts.phrases.documents, facts.counts)
    return log(most[facts.phrases.documents])


@feature(Family.TOPIC)
def first_in_topic(facts: PoolFacts) -> Values:
    """Whether no phrase of its topic occurs before it."""
    earliest = np.full(len(facts.topic_scores), len(facts.token_places))
    np.minimum.at(earliest, facts.pool.topics, facts.firsts)
    return facts.firsts == earliest[facts.pool.topics]


@feature(Family.TOPIC)
def share_of_topic(facts: PoolFacts) -> Values:
    """Its count over that of its topic. A part can occur more often than that, up to twice."""
    return np.minimum(facts.counts / facts.topic_counts, 2)


@feature(Family.FREQUENCY)
def share_of_longer(facts: PoolFacts) -> Values:
    """The share of its occurrences that its commonest longer form could account for."""
    return np.minimum(facts.counts_of_longer / facts.counts, 1)


@feature(Family.FREQUENCY)
def cohesion(facts: PoolFacts) -> Values:
    """The share of its rarest word's uses that are inside it."""
    return np.minimum(facts.counts / np.exp(facts.least_of_words(facts.word_counts)), 1)


@feature(Family.PLACE)
def relative_first(facts: PoolFacts) -> Values:
    """Its first place, as a share of the document's length."""
    return facts.firsts / facts.lengths


@feature(Family.PLACE)
def relative_last(facts: PoolFacts) -> Values:
    """Its last place, as a share of the document's length."""
    return facts.lasts / facts.lengths


@feature(Family.PLACE)
def in_title(facts: PoolFacts) -> Values:
    """Whether it is in the title."""
    return facts.firsts < facts.title_ends


@feature(Family.PLACE)
def in_first_sentence(facts: PoolFacts) -> Values:
    """Whether it is in the title or the sentence after it."""
    return facts.firsts < facts.sentence_ends


@feature(Family.PLACE)
def alone_in_title(facts: PoolFacts) -> Values:
    """Whether it is in the title as a whole candidate."""
    return facts.firsts_alone < facts.title_ends


@feature(Family.LENGTH)
def one_word(facts: PoolFacts) -> Values:
    """Whether it is one word."""
    return facts.sizes == 1


@feature(Family.LENGTH)
def two_words(facts: PoolFacts) -> Values:
    """Whether it is two words."""
    return facts.sizes == 2


@feature(Family.FREQUENCY)
def repeated(facts: PoolFacts) -> Values:
    """Whether it occurs more than once."""
    return facts.counts > 1


@feature(Family.ACRONYM)
def has_acronym(facts: PoolFacts) -> Values:
    """Whether the document defines an acronym for it."""
    flags = np.zeros(len(facts.counts), np.bool_)
    flags[list(facts.phrases.long_forms.values())] = True
    return flags


@feature(Family.ACRONYM)
def is_acronym(facts: PoolFacts) -> Values:
    """Whether it is an acronym that the document defines."""
    flags = np.zeros(len(facts.counts), np.bool_)
    flags[list(facts.phrases.long_forms)] = True
    return flags
