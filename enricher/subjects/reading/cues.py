"""Sums what a text's words say for each concept that learning gave cues."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Doubles
from enricher.subjects.concepts import Concept
from enricher.subjects.reading.words import UNKNOWN, Numbering, Words

# Stored cues were fitted with these two, so neither may change.
# Cues are read among this many first words.
_WORDS_READ = 400
# A use in the lead counts as this many elsewhere.
_USES_OF_LEAD = 3


class Support(NamedTuple):
    """What cues and learning say of pairs of a document and a concept."""

    # The sum of the text's cues for the concept. It is about the chance that it is a subject.
    cues: Doubles
    # The concept's `weight`.
    weights: Doubles


def term_weights(words: Words, stem_count: int) -> csr_array:
    """Returns a row for each document, with how far it uses each stem, for its length."""
    is_read = (words.stems != UNKNOWN) & (words.places < _WORDS_READ)
    counts = np.where(words.is_in_lead[is_read], _USES_OF_LEAD, 1.0)
    places = words.documents[is_read], words.stems[is_read]
    terms = csr_array((counts, places), (len(words), stem_count))
    sizes = words.lengths.clip(None, _WORDS_READ) + _USES_OF_LEAD * words.lead_lengths
    terms.data = np.log1p(terms.data) / np.sqrt(sizes).repeat(np.diff(terms.indptr))
    return terms


def cue_table(
    concepts: Sequence[Concept], wanted: Sequence[int], numbering: Numbering
) -> csr_array:
    """Returns a row for each stem, with its strength for each of the `wanted` concepts."""
    cues = [(word, at, strength) for at in wanted for word, strength in concepts[at].cues]
    stems = np.array([numbering.stem(word) for word, _, _ in cues], np.intp)
    columns = np.array([concept for _, concept, _ in cues], np.intp)
    strengths = np.array([strength for _, _, strength in cues], np.float64)
    return csr_array((strengths, (stems, columns)), (len(numbering), len(concepts)))
