"""Sums a text's uses of labels, for each document and concept."""

from typing import NamedTuple

import numpy as np

from enricher.arrays import Flags, Indices
from enricher.subjects.reading.labels import LabelIndex, Uses
from enricher.subjects.reading.words import Role, Words
from enricher.text.tokens import Pos

# Whether each part of speech is a noun's.
_IS_NOUN = np.isin(np.arange(len(Pos)), (Pos.NOUN, Pos.PROPN))


class Mentions(NamedTuple):
    """How documents say concepts, under any of their labels. Each field has an item for each pair.

    Pairs are in order of document, and then of concept.
    """

    documents: Indices
    concepts: Indices
    times: Indices
    # How many of those uses have a label's own words, and not just their stems.
    exact_times: Indices
    # How many are not inside a longer label or name, and how many of those are not denied either.
    times_alone: Indices
    plain_times: Indices
    # How many end in a noun, and how many of those have no other noun beside them.
    times_as_noun: Indices
    times_as_whole: Indices
    is_in_title: Flags
    # Whether the lead says it. The lead is the title, or the first words of a text with none.
    is_in_lead: Flags
    is_exactly_in_lead: Flags
    # Whether any label that is said has several words that are not stop words.
    is_phrase: Flags
    # The first use: its first word, the word after its last, and how many words come before it.
    starts: Indices
    ends: Indices
    places: Indices
    # How many words the document has, and how many its lead has.
    words_in_text: Indices
    words_in_lead: Indices


def mentions_of(words: Words, uses: Uses, index: LabelIndex, concept_count: int) -> Mentions:
    pairs = words.documents[uses.starts] * concept_count + index.concepts[uses.labels]
    # Two of a concept's labels may be used at one place. The first that is exact stands for both.
    order = np.lexsort((~uses.is_exact, uses.is_covered, uses.starts, pairs))
    order = order[np.diff(pairs[order], prepend=-1) | np.diff(uses.starts[order], prepend=-1) != 0]
    labels, starts, ends, is_exact, is_covered, is_in_name, is_negated = (
        each[order] for each in uses
    )
    is_alone = ~is_covered & ~is_in_name
    (firsts,) = np.diff(pairs[order], prepend=-1).nonzero()
    documents, concepts = np.divmod(pairs[order][firsts], concept_count)

    def count(marked: Flags) -> Indices:
        counts: Indices = np.add.reduceat(marked, firsts, dtype=np.intp)
        return counts

    # The word that is added stands before the first and after the last.
    is_noun = np.append(_IS_NOUN[words.pos] & (words.roles == Role.PLAIN), False)
    is_in_lead = words.is_in_lead[starts]
    return Mentions(
        documents,
        concepts,
        times=np.diff(firsts, append=len(starts)),
        exact_times=count(is_exact),
        times_alone=count(is_alone),
        plain_times=count(is_alone & ~is_negated),
        times_as_noun=count(is_noun[ends - 1]),
        times_as_whole=count(is_noun[ends - 1] & ~is_noun[ends] & ~is_noun[starts - 1]),
        is_in_title=words.is_in_title[starts[firsts]],
        is_in_lead=is_in_lead[firsts],
        is_exactly_in_lead=count(is_in_lead & is_exact) > 0,
        is_phrase=count(index.is_phrase[labels]) > 0,
        starts=starts[firsts],
        ends=ends[firsts],
        places=words.places[starts[firsts]],
        words_in_text=words.lengths[documents],
        words_in_lead=words.lead_lengths[documents],
    )
