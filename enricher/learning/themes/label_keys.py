"""The keys that a label may be made of: which documents each describes, and how it is shown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice, takewhile

import numpy as np
from scipy.sparse import csr_array, dok_array

from enricher.arrays import Doubles, Flags, Indices, bounds_of, runs_of
from enricher.keys.lexicon import Lexicon
from enricher.learning.themes.sample import Mentions
from enricher.learnt import LearntKeys
from enricher.name_types import NO_NAME, NameType
from enricher.subjects.themes.terms import Terms, checksums_of

# The constants here were set by reading the labels of eleven collections.
# A key in a document's title describes it fully. This is how far its best keyphrase does, a key
# that it only mentions, and a heading that it only mentions.
_OUTSIDE_TITLE, _MENTIONED, _MENTIONED_HEADING = 0.6, 0.08, 0.2
# A key that is no shared one, as it is only ever a head, must be in this many titles.
_LEAST_TITLES = 5
# A key is looked for by its stems too if this many documents mention it.
_LEAST_HOLDERS = 4
# Its stems count in full if this share of the documents that have them mention it, and not at all
# where they would count less than the second number.
_TRUSTED, _LEAST_TRUST = 0.6, 0.3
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
_LEAST_COUNTED, _LEAST_COUNTED_OF_HEADING = 0.15, 0.45


class LabelKeys:
    """The keys that several of a language's documents share. A key is known by its number."""

    def __init__(
        self, mentions: Sequence[Mentions], terms: Terms, learnt: LearntKeys, lexicon: Lexicon
    ) -> None:
        self._grammar = grammar = lexicon.grammar
        headings = grammar.headings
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
        self.fits = self.fits.maximum(self._fits_by_terms(terms, holders, lexicon))
        if grammar.solid_compounds:
            self._imply((key, heading) for heading in headings for key in self._begun_by(heading))
        self._imply(self._broader.items())
        worth = np.array([1, *map(_WORTH_OF_NAMES.__getitem__, NameType)])[name_types]
        worth[~is_telling] *= _WORTH_OF_VAGUE
        # What each key is worth as a label, whatever it describes, from 0 to 1.
        self.worth: Doubles = np.bincount(columns, worth, len(numbers)) / holders
        self.worth[[key.replace(" ", "") in grammar.solid_empty_words for key in self.keys]] = 0

        if not grammar.nouns_capitalised:
            # The tagger misses many names of products, but their capitals show them.
            ends_as_name = [self._labels[key].split()[-1][0].isupper() for key in self.keys]
            self.worth[ends_as_name] = self.worth[ends_as_name].clip(
                max=_WORTH_OF_NAMES[NameType.OTHER]
            )
        self._is_name = 2 * np.bincount(columns, name_types != NO_NAME, len(numbers)) > holders

        # A phrase is counted if its head is, wherever that stands.
        heads = np.unique([key.split()[-1] for key in self.keys], return_inverse=True)[1]
        uses_of_heads = np.bincount(heads[columns], minlength=len(heads)).clip(1)
        by_head = np.bincount(heads[columns], is_counted, len(heads)) / uses_of_heads
        counted = np.maximum(np.bincount(columns, is_counted, len(heads)) / holders, by_head[heads])
        least = np.where(self.is_heading, _LEAST_COUNTED_OF_HEADING, _LEAST_COUNTED)
        self._is_counted = counted >= least
        self._plurals: dict[str, Counter[str]] = {}
        for key, written in chain.from_iterable(each.plurals for each in mentions):
            if key in numbers:
                self._plurals.setdefault(key, Counter())[written] += 1

    def _fits_by_terms(self, terms: Terms, holders: Indices, lexicon: Lexicon) -> csr_array:
        """Returns how far each key describes each document, by how often that says its outer stems.

        So "mail folder" counts for "mail", and "fails to compile" for "compile failure". Where few
        of the documents with its stems mention the key, they count less: light is no lighting.
        """
        (usual,) = (holders >= _LEAST_HOLDERS).nonzero()
        words = [self.keys[at].split() for at in usual]
        ends = checksums_of([each[end] for end in (0, -1) for each in words], lexicon)
        known, columns = np.unique(np.r_[ends, terms.checksums], return_inverse=True)
        most = np.maximum.reduceat(terms.counts, terms.bounds[:-1]).clip(2)
        shares = np.float32(_OUTSIDE_TITLE) * terms.counts / most[runs_of(terms.bounds)]
        said = csr_array((shares, columns[len(ends) :], terms.bounds), (len(most), len(known)))
        by_term = csr_array(said.T)
        first, last = (by_term[each] for each in np.split(columns[: len(ends)], 2))
        both = first.minimum(last)
        trust = (holders[usual] / np.diff(both.indptr).clip(1) / _TRUSTED).clip(max=1)
        trust[trust < _LEAST_TRUST] = 0
        links = csr_array((trust, (np.arange(len(usual)), usual)), (len(usual), len(self.keys)))
        return csr_array(both.T @ links)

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

    def broadest(self, number: int) -> int:
        """Returns the heading that a key comes under, or else the key itself."""
        return self._numbers[self._broader.get(self.keys[number], self.keys[number])]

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
