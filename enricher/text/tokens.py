"""Tagged tokens and a language's word lists: all that extraction needs from a model."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from enricher.arrays import Codes, Indices

Pos = IntEnum(
    "Pos",
    "X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB SPACE",
    start=0,
)

# Bits of `Tokens.features`.
PLURAL, PARTICIPLE, GERUND, MASCULINE, FEMININE, NEUTER, MAYBE_VERB = 1, 2, 4, 8, 16, 32, 64

# A token's place in a name is 0 outside one, twice the name's type inside, and 1 less at its start.
NameType = IntEnum("NameType", "PERSON ORGANIZATION PLACE OTHER")
_NAME = re.compile(b"|".join(b"%c%c*" % (2 * each - 1, 2 * each) for each in NameType))


class Token(NamedTuple):
    """What a tagger reads. `norm` is set only where the tokenizer's own rules give one."""

    text: str
    spaced: bool
    norm: str | None = None


BOUNDARY = Token("\n", False)


class Tags(NamedTuple):
    """The fields of `Tokens` that a tagger supplies."""

    pos: Codes
    features: Codes
    lemma: Callable[[int], str] | None
    names: Codes | None = None


@dataclass(frozen=True, slots=True)
class Tokens:
    """The tagged tokens of one or more documents, end to end.

    Document d has those from `bounds[d]` up to `bounds[d + 1]`. A line break, tagged SPACE, ends
    each passage. `words` have headlines in ordinary case. `text` is as written, and token i begins
    at `starts[i]` in it. `names` gives each token's place in a name, and `lemma` a token's lemma,
    where the model predicts them.
    """

    text: str
    words: Sequence[str]
    starts: Indices
    bounds: Sequence[int]
    pos: Codes
    features: Codes
    names: Codes
    lemma: Callable[[int], str] | None = None

    def written(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end`, as the text wrote them."""
        last = self.starts.item(end - 1)
        return self.text[self.starts.item(start) : last + len(self.words[end - 1])]

    def typed_names(self) -> Iterator[tuple[int, int, NameType]]:
        """Yields each name's start, end and type."""
        for name in _NAME.finditer(self.names.tobytes()):
            yield *name.span(), NameType((name[0][0] + 1) // 2)

    def document(self, number: int) -> "Tokens":
        start, end = self.bounds[number : number + 2]
        own, lemma = slice(start, end), self.lemma
        return Tokens(
            self.text[self.starts[start] : self.starts[end]],
            self.words[own],
            self.starts[start : end + 1] - self.starts[start],
            (0, end - start),
            self.pos[own],
            self.features[own],
            self.names[own],
            lemma and (lambda at: lemma(start + at)),
        )


_ENDINGS = (("s", ""), ("x", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("d", ""), ("ing", ""),
            ("ing", "e"), ("e", ""), ("ly", ""), ("er", ""), ("nt", "r"), ("", "r"))  # fmt: skip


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

    def knows(self, word: str) -> bool:
        """Whether it lists the word, or one that the word could be a form of."""
        word = word.lower()
        if word in self.words or word in self.stop_words:
            return True
        bases = (word.removesuffix(end) + base for end, base in _ENDINGS if word.endswith(end))
        return any(len(base) > 2 and base in self.words for base in bases)
