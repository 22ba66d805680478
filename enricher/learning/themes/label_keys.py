"""The keys that a label may be made of: which documents each describes, and how it is shown."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Doubles, Flags, bounds_of
from enricher.languages.grammar import Grammar
from enricher.learning.communities.naming import MENTIONED
from enricher.learning.themes.sample import Mentions
from enricher.learnt import LearntKeys
from enricher.name_types import NameType

# The constants here were set by reading the labels of ten collections.
# What a name is worth in a label, beside a common noun. A theme outlasts the people in its news.
_WORTH_OF_NAMES = {
    NameType.PERSON: 0.05,
    NameType.ORGANIZATION: 0.4,
    NameType.PLACE: 0.4,
    NameType.OTHER: 0.6,
}
# What a key is worth that has no noun, or only vague words.
_WORTH_OF_VAGUE = 0.1
# A key is shown in the plural if this share of its uses count it. A heading needs more, as one
# writes "crime" over reports of crimes.
_LEAST_COUNTED, _LEAST_COUNTED_OF_HEADING = 0.2, 0.45


class LabelKeys:
    """The keys that several of a language's documents share. A key is known by its number."""

    def __init__(self, mentions: Sequence[Mentions], learnt: LearntKeys, grammar: Grammar) -> None:
        self._grammar, headings = grammar, grammar.headings
        self._labels = {key: shared.label for key, shared in learnt.shared.items() if shared.about}
        self.keys = sorted(self._labels)
        numbers = {key: number for number, key in enumerate(self.keys)}
        mentioned = (numbers.get(key, -1) for each in mentions for key in each.keys)
        columns = np.fromiter(mentioned, np.intp)
        is_kept = columns >= 0
        bounds = bounds_of(is_kept)[bounds_of(np.array([len(each.keys) for each in mentions]))]
        columns = columns[is_kept]
        _, *facts, _ = zip(*mentions, strict=True)
        is_chosen, name_types, is_telling, is_counted = (np.concatenate(f)[is_kept] for f in facts)
        holders = np.bincount(columns, minlength=len(numbers)).clip(1)

        self.is_heading: Flags = np.array([key in headings for key in self.keys], np.bool_)
        # How far each key describes each document, in a row for each document.
        self.fits = csr_array(
            (np.where(is_chosen, 1, MENTIONED), columns, bounds), (len(mentions), len(numbers))
        )
        if grammar.solid_compounds and self.is_heading.any():
            self.fits = self.fits.maximum((self.fits @ self._compounds()).minimum(MENTIONED))
        worth = np.array([1, *map(_WORTH_OF_NAMES.__getitem__, NameType)])[name_types]
        worth[~is_telling] *= _WORTH_OF_VAGUE
        # What each key is worth as a label, whatever it describes, from 0 to 1.
        self.worth: Doubles = np.bincount(columns, worth, len(numbers)) / holders

        least = np.where(self.is_heading, _LEAST_COUNTED_OF_HEADING, _LEAST_COUNTED)
        self._is_counted = np.bincount(columns, is_counted, len(numbers)) >= least * holders
        self._plurals: dict[str, Counter[str]] = {}
        for key, written in chain.from_iterable(each.plurals for each in mentions):
            if key in numbers:
                self._plurals.setdefault(key, Counter())[written] += 1

    def _compounds(self) -> csr_array:
        """Returns a row for each key, with 1 for each heading that it begins with."""
        pairs = [
            (number, heading)
            for heading in self.is_heading.nonzero()[0].tolist()
            for number, key in enumerate(self.keys[heading:], heading)
            if key.startswith(self.keys[heading])
        ]
        return csr_array((np.ones(len(pairs)), np.array(pairs).T), (len(self.keys),) * 2)

    def shown(self, number: int) -> str:
        """Returns a key as a label has it: with its capitals, and plural if it is counted."""
        key = self.keys[number]
        label, plurals = self._labels[key], self._plurals.get(key)
        # Where words have cases, the text may have an adjective in the wrong one.
        is_unsure = bool(self._grammar.case_endings) and " " in key
        if is_unsure or not plurals or not self._is_counted[number]:
            return label
        # Of the usual forms, the shortest has no ending for a case: "Länder", and not "Ländern".
        usual = [each for each, count in plurals.items() if 3 * count >= max(plurals.values())]
        words = min(usual, key=lambda each: (len(each), each)).split()
        if len(words) != len(label.split()):
            return label
        return " ".join(
            "".join(c.upper() if model[at : at + 1].isupper() else c for at, c in enumerate(word))
            for word, model in zip(words, label.split(), strict=True)
        )
