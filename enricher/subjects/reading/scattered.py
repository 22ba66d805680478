"""Finds the labels of which a text has at least half of the words, together or apart."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Doubles, Flags, Indices, bounds_of
from enricher.subjects.reading.labels import LabelIndex, Uses
from enricher.subjects.reading.words import Role, Words

# A label's scattered words count only among this many first words, as a long text has most words
# somewhere. Set by hand.
OPENING_WORDS = 300
# A label's words are together if at most this many others stand among them, as in "pollution of
# the river's water". Set by hand.
_WORDS_BETWEEN = 4


class Shares(NamedTuple):
    """What documents have of each concept's best label. Each field has an item for each pair."""

    documents: Indices
    concepts: Indices
    # The shares of the label's content stems that the text's opening has, and that its title has.
    # The first is 1 for a label that is said anywhere.
    in_opening: Doubles
    in_title: Doubles
    # Whether one clause has all of them close together, in any order.
    are_together: Flags
    # How common the label's rarest word is in the language, from 0 to 1.
    commonness: Doubles

    @property
    def have_all_words(self) -> Flags:
        have_all: Flags = self.in_opening == 1
        return have_all


class ScatteredLabels:
    """The content stems of an index's labels."""

    def __init__(self, index: LabelIndex, stem_count: int) -> None:
        self._index = index
        self._sizes = np.array(list(map(len, index.content_stems)), np.intp)
        stems = np.fromiter(chain.from_iterable(index.content_stems), np.intp)
        by_label = np.ones(len(stems)), stems, bounds_of(self._sizes)
        # A row for each stem, with 1 in the column of each label that has it.
        self._holders = csr_array(csr_array(by_label, (len(self._sizes), stem_count)).T)

    def shares(self, words: Words, uses: Uses) -> Shares:
        index, label_count = self._index, len(self._sizes)
        opening = self._stems_held(words, words.places < OPENING_WORDS).tocoo()
        is_kept = index.is_phrase[opening.col] & (2 * opening.data >= self._sizes[opening.col])
        in_part = (opening.row.astype(np.intp) * label_count + opening.col)[is_kept]
        said = words.documents[uses.starts] * label_count + uses.labels
        pairs, firsts = np.unique(np.r_[said, in_part], return_index=True)
        is_said = firsts < len(said)
        documents, labels = np.divmod(pairs, max(label_count, 1))
        held = np.r_[np.zeros(len(said)), opening.data[is_kept]][firsts]
        in_opening = np.where(is_said, 1, held / self._sizes[labels])
        in_title = np.zeros(len(pairs))
        if len(pairs):
            in_title += (
                self._stems_held(words, words.is_in_title)[documents, labels] / self._sizes[labels]
            )
        are_together = is_said.copy()
        for at in np.flatnonzero((in_opening == 1) & ~is_said).tolist():
            are_together[at] = _are_together(
                words, documents[at], list(index.content_stems[labels[at]])
            )
        concepts = index.concepts[labels]
        order = np.lexsort((-in_title, -in_opening, ~are_together, ~is_said, concepts, documents))
        best = order[
            np.diff(documents[order], prepend=-1) | np.diff(concepts[order], prepend=-1) != 0
        ]
        columns = documents, concepts, in_opening, in_title, are_together, index.commonness[labels]
        return Shares(*(each[best] for each in columns))

    def _stems_held(self, words: Words, is_counted: Flags) -> csr_array:
        """Returns how many of each label's content stems each document has among some words."""
        places = words.documents[is_counted], words.stems[is_counted]
        has_stem = csr_array(
            (np.ones(len(places[0])), places), (len(words), self._holders.shape[0])
        )
        has_stem.data[:] = 1
        return csr_array(has_stem @ self._holders)


def _are_together(words: Words, document: int, stems: Sequence[int]) -> bool:
    start, end = words.bounds[document : document + 2]
    end = min(end, start + 2 * OPENING_WORDS)
    in_text = words.stems[start:end].tolist()
    roles = words.roles[start:end].tolist()
    latest: dict[int, int] = {}
    for at, (stem, role) in enumerate(zip(in_text, roles, strict=True)):
        if role == Role.SENTENCE_END:
            latest.clear()
        elif stem in stems:
            latest[stem] = at
            if (
                len(latest) == len(stems)
                and at - min(latest.values()) < len(stems) + _WORDS_BETWEEN
            ):
                return True
    return False
