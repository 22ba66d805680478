"""Turns tokens into words with numbered stems and forms, so that arrays can compare them.

A token may be several words, as "gluten-free" is, or none, as a quotation mark is.
"""

import re
import struct
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from enricher.arrays import Codes, Flags, Indices, bounds_of, runs_of
from enricher.keys.compounds import parts_of
from enricher.keys.lexicon import Lexicon
from enricher.subjects.reading.opening import Opening
from enricher.text.clean.characters import UNSPACED
from enricher.text.memo import Memo

# A comma is a word, so that "salt, water" is not "salt water".
WORD = re.compile(rf"[^\W_{UNSPACED}]+[+#]*|[{UNSPACED},]")
_SENTENCE_ENDS = frozenset("\n.!?;")
# In a text with no title, this many first words do a title's work. It is about one sentence.
_LEAD_WORDS = 30
# The number of any stem or form that was not asked for.
UNKNOWN = 0


class Case(IntEnum):
    """How a word is written. Each has more capitals than the one before."""

    LOWER, CAPITALISED, UPPER = range(3)


class Role(IntEnum):
    """What a word does in its sentence, as far as that shows out of context."""

    # A mark that a label may hold or lack, such as a hyphen. It is left out of the words.
    NONE = 0
    PLAIN = 1
    SENTENCE_END = 2
    COMMA = 3
    NEGATION = 4
    # A word such as "of".
    LINK = 5


# A word's record. Records are cached as bytes, so that those of a whole text are one join.
_RECORD = np.dtype(
    [
        ("stem", "i4"),
        ("form", "i4"),
        ("parts", "i4", 2),
        ("case", "u1"),
        ("role", "u1"),
        ("opens_token", "?"),
    ]
)
_pack = struct.Struct("=4i2B?").pack


class Words:
    """The words of an `opening`. Each array but `bounds` has an item for each word."""

    def __init__(self, opening: Opening, records: NDArray[np.void]) -> None:
        self.opening = opening
        (kept,) = records["role"].nonzero()
        # The number of the word's token.
        self.tokens: Indices = records["opens_token"].cumsum()[kept] - 1
        # Document d has the words from `bounds[d]` up to `bounds[d + 1]`.
        self.bounds: Indices = self.tokens.searchsorted(opening.bounds)
        self.documents = runs_of(self.bounds)
        self.stems: Indices = records["stem"][kept].astype(np.intp)
        self.forms: Indices = records["form"][kept].astype(np.intp)
        # The forms of a solid compound's first and last part.
        self.parts: NDArray[np.int32] = records["parts"][kept]
        self.cases: Codes = records["case"][kept]
        self.roles: Codes = records["role"][kept]
        self.pos: Codes = opening.pos[self.tokens]
        self.is_in_title: Flags = opening.is_in_title[self.tokens]
        self._counted_before = bounds_of(
            (self.roles != Role.SENTENCE_END) & (self.roles != Role.COMMA)
        )

    def __len__(self) -> int:
        """Returns the number of documents."""
        return len(self.bounds) - 1

    @cached_property
    def places(self) -> Indices:
        """How many words of its document come before each. Commas and stops do not count."""
        return self._counted_before[:-1] - self._counted_before[self.bounds][self.documents]

    @cached_property
    def lengths(self) -> Indices:
        """How many words each document has, and at least 1."""
        lengths: Indices = np.diff(self._counted_before[self.bounds]).clip(1)
        return lengths

    @cached_property
    def lead_lengths(self) -> Indices:
        """How many words are in each document's lead: its title, or else its first words."""
        titles = np.diff(
            bounds_of(self.is_in_title & (self.roles != Role.SENTENCE_END))[self.bounds]
        )
        return np.where(titles > 0, titles, self.lengths.clip(None, _LEAD_WORDS))

    @cached_property
    def is_in_lead(self) -> Flags:
        return self.places < self.lead_lengths[self.documents]

    def written(self, start: int, end: int) -> str:
        """Returns the tokens that hold the words from `start` up to `end`."""
        return " ".join(self.opening.words[self.tokens.item(start) : self.tokens.item(end - 1) + 1])


class Numbering:
    """Numbers for the stems of some words, and for the forms of those that are in labels.

    A form is a word less its case and number.
    """

    def __init__(self, in_labels: Iterable[str], others: Iterable[str], lexicon: Lexicon) -> None:
        self.lexicon, distinct = lexicon, dict.fromkeys(in_labels)
        self._stems = _numbered(map(self._stem, (*distinct, *others)))
        self._forms = _numbered(map(self._singular, distinct))
        self._records: Memo[str, bytes] = Memo(self._records_of)

    def __len__(self) -> int:
        """Returns how many numbers there are for stems, with `UNKNOWN`."""
        return len(self._stems) + 1

    def read(self, opening: Opening) -> Words:
        records = b"".join(map(self._records.__getitem__, opening.words))
        return Words(opening, np.frombuffer(records, _RECORD))

    def stem(self, word: str) -> int:
        return self._stems.get(self._stem(word), UNKNOWN)

    def form(self, word: str) -> int:
        """Returns the number of the word's own form, or else of one that it may be a case of."""
        forms = (self._singular(word), *self.lexicon.bases.guesses[word.lower()])
        return next(filter(None, map(self._forms.get, forms)), UNKNOWN)

    def _stem(self, word: str) -> str:
        """Returns the stem of a word's singular, which "mice" and "mouse" share."""
        return self.lexicon.stems[self.lexicon.singulars[word.lower()]]

    def _singular(self, word: str) -> str:
        return self.lexicon.spelling(self.lexicon.singulars[word.lower()])

    def _records_of(self, token: str) -> bytes:
        if not (words := WORD.findall(token)):
            role = Role.SENTENCE_END if token in _SENTENCE_ENDS else Role.NONE
            return _pack(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, Case.LOWER, role, True)
        role = self._role(token.lower())
        return b"".join(
            _pack(self.stem(word), self.form(word), *self._parts(word), case_of(word), role, not at)
            for at, word in enumerate(words)
        )

    def _parts(self, word: str) -> tuple[int, ...]:
        parts = parts_of(word.lower(), self.lexicon.bases) if self._forms else None
        return tuple(map(self.form, parts)) if parts else (UNKNOWN, UNKNOWN)

    def _role(self, token: str) -> Role:
        grammar = self.lexicon.grammar
        if token in grammar.negations:
            return Role.NEGATION
        if token in grammar.links or token in grammar.name_links:
            return Role.LINK
        return Role.COMMA if token == "," else Role.PLAIN


def case_of(word: str) -> Case:
    if word.removesuffix("s").isupper() and len(word) > 1 and word[1].isupper():
        return Case.UPPER
    return Case.CAPITALISED if word[0].isupper() else Case.LOWER


def _numbered(items: Iterable[str]) -> dict[str, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items), UNKNOWN + 1)}
