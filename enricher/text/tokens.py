"""Tagged tokens and a language's word lists: all that extraction needs from a model."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Doubles = NDArray[np.float64]
Codes = NDArray[np.uint8]
Floats = NDArray[np.float32]

Pos = IntEnum(
    "Pos",
    "X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB SPACE",
    start=0,
)

# Bits of `Tokens.features`.
PLURAL, PARTICIPLE, GERUND, MASCULINE, FEMININE, NEUTER = 1, 2, 4, 8, 16, 32


class Token(NamedTuple):
    """What a tagger reads. `norm` is set only where the tokenizer's own rules give one."""

    text: str
    spaced: bool
    norm: str | None = None


BOUNDARY = Token("\n", False)


@dataclass(frozen=True, slots=True)
class Tokens:
    """One document's tagged tokens. A line break, tagged SPACE, ends each passage.

    `words` have headlines in ordinary case. `text` is as written, and token i begins at
    `starts[i]` in it. `lemma` gives a token's lemma where the model predicts lemmas.
    """

    text: str
    words: Sequence[str]
    starts: Sequence[int]
    pos: Codes
    features: Codes
    lemma: Callable[[int], str] | None = None

    def written(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end`, as the text wrote them."""
        return self.text[self.starts[start] : self.starts[end - 1] + len(self.words[end - 1])]


@dataclass(frozen=True)
class Dictionary:
    """Lower-case word lists from a model. Any of them may be empty.

    `nouns` holds the base forms of nouns, and `words` those of every part of speech.
    `irregular` maps a noun's form to its base, which is the form itself if it never changes.
    `ranks` numbers the commonest words from 0, where the model has word vectors.
    """

    stop_words: Set[str] = frozenset()
    nouns: Set[str] = frozenset()
    words: Set[str] = frozenset()
    irregular: Mapping[str, str] = field(default_factory=dict)
    verbs: Set[str] = frozenset()
    adjectives: Set[str] = frozenset()
    ranks: Mapping[str, int] = field(default_factory=dict)
