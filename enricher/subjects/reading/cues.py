"""Sums what a text's words say for each concept that learning gave cues."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Doubles, Indices, runs_of
from enricher.subjects.concepts import Concept
from enricher.subjects.reading.labels import Spelt
from enricher.subjects.reading.words import UNKNOWN, Numbering, Words

# Stored cues were fitted with these two, so neither may change.
# Cues are read among this many first words.
_WORDS_READ = 400
# A use in the lead counts as this many elsewhere.
_USES_OF_LEAD = 3

# A concept that a text does not say is a candidate if its cues sum to this. A smaller sum never
# gives a high enough score.
_LEAST_TAUGHT = 0.03
# A drafted concept needs far more, as no person's tags stand behind its cues. Set by reading the
# subjects of ten collections.
_LEAST_DRAFTED = 0.3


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


class Cues:
    """The cues of the concepts that have `labels` in a language."""

    def __init__(
        self, concepts: Sequence[Concept], labels: Sequence[Spelt], numbering: Numbering
    ) -> None:
        # The stems of each concept's first label.
        self._label_stems = {
            each.concept: set(map(numbering.stem, each.words)) for each in reversed(labels)
        }
        cues = [
            (word, at, strength)
            for at in sorted(self._label_stems)
            for word, strength in concepts[at].cues
        ]
        stems = np.array([numbering.stem(word) for word, _, _ in cues], np.intp)
        columns = np.array([concept for _, concept, _ in cues], np.intp)
        strengths = np.array([strength for _, _, strength in cues], np.float64)
        # A row for each stem, with its strength for each concept.
        self._strengths = csr_array((strengths, (stems, columns)), (len(numbering), len(concepts)))
        self.is_drafted = any(label.is_drafted for label in labels)

    def read(self, words: Words, said: Indices) -> tuple[Indices, Doubles]:
        """Returns the pairs that are candidates, with the sum of the cues for each.

        A pair is a document's number times the number of concepts, plus a concept's number. Those
        that are `said` are always candidates.
        """
        terms = term_weights(words, self._strengths.shape[0])
        sums = csr_array(terms @ self._strengths)
        sums.sort_indices()
        cued = runs_of(sums.indptr) * self._strengths.shape[1] + sums.indices
        is_strong = sums.data >= (_LEAST_DRAFTED if self.is_drafted else _LEAST_TAUGHT)
        if self.is_drafted:
            for at in np.flatnonzero(is_strong & ~np.isin(cued, said, assume_unique=True)).tolist():
                is_strong[at] = self._is_well_founded(terms, cued.item(at), sums.data.item(at))
        pairs = np.union1d(cued[is_strong], said)
        # What is added stands for any pair that has no cue.
        places, cued = cued.searchsorted(pairs), np.append(cued, -1)
        return pairs, np.where(cued[places] == pairs, np.append(sums.data, 0)[places], 0)

    def _is_well_founded(self, terms: csr_array, pair: int, total: float) -> bool:
        """Whether the cues suffice without any mere part of the label: olives are no olive oil."""
        document, concept = divmod(pair, self._strengths.shape[1])
        row = slice(*terms.indptr[document : document + 2])
        weights = dict(zip(terms.indices[row].tolist(), terms.data[row].tolist(), strict=True))
        held = self._label_stems[concept] & weights.keys()
        of_label = sum(weights[stem] * self._strengths[stem, concept] for stem in sorted(held))
        return held == self._label_stems[concept] or bool(total - of_label >= _LEAST_DRAFTED)
