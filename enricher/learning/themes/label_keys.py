"""The keys that a label may be made of: which documents each describes, and how it is shown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice, takewhile

import numpy as np
from scipy.sparse import csr_array, dok_array

from enricher.arrays import Doubles, Flags, Indices, bounds_of
from enricher.languages.grammar import Grammar
from enricher.learning.themes.sample import Mentions
from enricher.learnt import LearntKeys
from enricher.name_types import NO_NAME, NameType

# The constants here were set by reading the labels of eleven collections.
# A key in a document's title describes it fully. This is how far its best keyphrase does, a key
# that it only mentions, and a heading that it only mentions.
_OUTSIDE_TITLE, _MENTIONED, _MENTIONED_HEADING = 0.6, 0.08, 0.2
# A key that is no shared one, as it is only ever a head, must be in this many titles.
_LEAST_TITLES = 5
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
        counts = Counter(key for each in mentions for key in compress(each.keys, each.is_in_title))
        self._labels = {key: key for key, count in counts.items() if count >= _LEAST_TITLES}
        self._labels |= {key: each.label for key, each in learnt.shared.items() if each.about}
        # A heading may label a theme whose documents only use the narrower ones.
        self._labels |= {k: k.capitalize() if grammar.nouns_capitalised else k for k in headings}
        self.keys = sorted(self._labels)
        self._numbers = numbers = {key: number for number, key in enumerate(self.keys)}
        mentioned = (numbers.get(key, -1) for each in mentions for key in each.keys)
        columns = np.fromiter(mentioned, np.intp)
        is_kept = columns >= 0
        bounds = bounds_of(is_kept)[bounds_of(np.array([len(each.keys) for each in mentions]))]
        columns = columns[is_kept]
        _, *facts, _ = zip(*mentions, strict=True)
        scores, is_in_title, name_types, is_telling, is_counted = (
            np.concatenate(f)[is_kept] for f in facts
        )
        holders = np.bincount(columns, minlength=len(numbers)).clip(1)

        self.is_heading: Flags = np.array([key in headings for key in self.keys], np.bool_)
        self._broader = {
            key.replace("_", " "): broad
            for broad, narrower in grammar.broad_headings.items()
            for key in narrower
        }
        self.is_broad: Flags = np.array([key in grammar.broad_headings for key in self.keys], bool)
        # How far each key describes each document, in a row for each document.
        fits = np.where(is_in_title, 1, (_OUTSIDE_TITLE * scores).clip(_MENTIONED))
        fits[self.is_heading[columns]] = fits[self.is_heading[columns]].clip(_MENTIONED_HEADING)
        self.fits = csr_array((fits, columns, bounds), (len(mentions), len(numbers)))
        if grammar.solid_compounds:
            self._imply((key, heading) for heading in headings for key in self._begun_by(heading))
        self._imply(self._broader.items())
        worth = np.array([1, *map(_WORTH_OF_NAMES.__getitem__, NameType)])[name_types]
        worth[~is_telling] *= _WORTH_OF_VAGUE
        # What each key is worth as a label, whatever it describes, from 0 to 1.
        self.worth: Doubles = np.bincount(columns, worth, len(numbers)) / holders
        self.worth[[key in grammar.no_subjects for key in self.keys]] *= _WORTH_OF_VAGUE

        if not grammar.nouns_capitalised:
            # The tagger misses many names of products, but their capitals show them.
            ends_as_name = [self._labels[key].split()[-1][0].isupper() for key in self.keys]
            self.worth[ends_as_name] = self.worth[ends_as_name].clip(
                max=_WORTH_OF_NAMES[NameType.OTHER]
            )
        self._is_name = 2 * np.bincount(columns, name_types != NO_NAME, len(numbers)) > holders

        least = np.where(self.is_heading, _LEAST_COUNTED_OF_HEADING, _LEAST_COUNTED)
        self._is_counted = np.bincount(columns, is_counted, len(numbers)) >= least * holders
        self._plurals: dict[str, Counter[str]] = {}
        for key, written in chain.from_iterable(each.plurals for each in mentions):
            if key in numbers:
                self._plurals.setdefault(key, Counter())[written] += 1

    def _begun_by(self, heading: str) -> Iterator[str]:
        following = islice(self.keys, self._numbers[heading] + 1, None)
        return takewhile(lambda key: key.startswith(heading), following)

    def _imply(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Takes each document that has the first key of a pair to mention the second, a heading."""
        links = dok_array((len(self.keys),) * 2)
        for key, heading in pairs:
            links[self._numbers[key], self._numbers[heading]] = 1
        self.fits = self.fits.maximum((self.fits @ links.tocsr()).minimum(_MENTIONED_HEADING))

    def with_narrower(self, number: int) -> Indices:
        """Returns a key, and any headings that come under it."""
        under = (key for key, broad in self._broader.items() if broad == self.keys[number])
        return np.array([number, *map(self._numbers.__getitem__, under)])

    def are_nested(self, one: int, other: int) -> bool:
        """Whether either of two keys is a heading that comes under the other."""
        first, second = self.keys[one], self.keys[other]
        return self._broader.get(first) == second or self._broader.get(second) == first

    def shown(self, number: int) -> str:
        """Returns a key as a label has it: with its capitals, and plural if it is counted."""
        key = self.keys[number]
        label, plurals = self._labels[key], self._plurals.get(key)
        # Some writers capitalise any noun that matters to them: "dead Link".
        if label[0].islower() and not self._is_name[number] and not self._grammar.nouns_capitalised:
            label = " ".join(word.lower() if word.istitle() else word for word in label.split())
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
