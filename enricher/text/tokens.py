"""Tagged tokens: what the first stage hands to the others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from enricher.arrays import Codes, Flags, Indices

# The parts of speech of Universal Dependencies. A passage's closing line break is a SPACE.
Pos = IntEnum(
    "Pos",
    "X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB SPACE",
    start=0,
)

# The bits of `Tokens.morphology`.
PLURAL, PARTICIPLE, GERUND, MASCULINE, FEMININE, NEUTER = 1, 2, 4, 8, 16, 32

# The places of a molecule's groups, which open its name: "N,N-" or "2,4'-".
LOCANTS = r"(?:(?:\d\d?|[NOS])'?,){1,5}(?:\d\d?|[NOS])'?-"
# A word after one of these may have a capital only because it comes first.
_OPENERS = frozenset("\n.!?:\"'([«-–—•*")


class Token(NamedTuple):
    """A word or a mark, as a tagger reads it. Only a tokenizer's own rules give it a `norm`."""

    text: str
    spaced: bool
    norm: str | None = None


BOUNDARY = Token("\n", False)


@dataclass(frozen=True, slots=True)
class Tokens:
    """The tagged tokens of one or more documents, end to end. A line break ends each passage."""

    # The passages as they were written.
    text: str
    # Each token's text, with headlines put in ordinary case.
    words: Sequence[str]
    # The character of `text` at which each token begins, and then the end of the last.
    offsets: Indices
    # Document d has the tokens from `document_bounds[d]` up to `document_bounds[d + 1]`.
    document_bounds: Sequence[int]
    # Each token's `Pos`.
    pos: Codes
    # Each token's bits, such as PLURAL.
    morphology: Codes
    # The `NameType` of the name that each token is in, or NO_NAME.
    name_type: Codes
    # Whether each token is the first of a name.
    opens_name: Flags
    # Gives a token's lemma, where the model predicts lemmas.
    lemma: Callable[[int], str] | None = None

    def written(self, start: int, end: int) -> str:
        """Returns the tokens from `start` up to `end`, as the text wrote them."""
        last = self.offsets.item(end - 1)
        return self.text[self.offsets.item(start) : last + len(self.words[end - 1])]

    def opens_sentence(self, token: int) -> bool:
        """Whether a token opens a sentence, a quotation, a bracket or a list's item."""
        return self.words[token - 1] in _OPENERS

    def earns_capital(self, token: int) -> bool:
        """Whether a token has a capital as a name does, and not just for opening a sentence."""
        word = self.words[token].rpartition("-")[2]
        if word.islower():
            return False
        is_explained = self.opens_sentence(token) and word.istitle()
        return not is_explained or self.pos.item(token) == Pos.PROPN

    def names(self) -> Iterator[tuple[int, int, int]]:
        """Yields each name's start, end and `NameType`."""
        (starts,) = self.opens_name.nonzero()
        changes_type = self.name_type[1:] != self.name_type[:-1]
        breaks = np.flatnonzero(self.opens_name[1:] | changes_type) + 1
        ends = breaks[breaks.searchsorted(starts, "right")]
        return zip(starts.tolist(), ends.tolist(), self.name_type[starts].tolist(), strict=True)

    def document_text(self, number: int) -> str:
        start, end = self.document_bounds[number : number + 2]
        return self.text[self.offsets[start] : self.offsets[end]]

    def document(self, number: int) -> "Tokens":
        """Returns the tokens of one document alone."""
        start, end = self.document_bounds[number : number + 2]
        lemma = self.lemma
        return Tokens(
            self.document_text(number),
            self.words[start:end],
            self.offsets[start : end + 1] - self.offsets[start],
            (0, end - start),
            self.pos[start:end],
            self.morphology[start:end],
            self.name_type[start:end],
            self.opens_name[start:end],
            lemma and (lambda token: lemma(start + token)),
        )
