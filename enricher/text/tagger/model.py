"""A language's model, which turns clean passages into tagged tokens."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from enricher.arrays import Codes
from enricher.text.dictionary import Dictionary
from enricher.text.tagger.casing import Recaser
from enricher.text.tagger.name_labels import names_from_labels
from enricher.text.tokens import BOUNDARY, Token, Tokens


class TaggerOutput(NamedTuple):
    """What a tagger says of one document's tokens. Not every tagger gives lemmas, or names."""

    pos: Codes
    morphology: Codes
    lemma: Callable[[int], str] | None
    name_labels: Codes | None = None


Splitter = Callable[[str], list[Token]]
Tagger = Callable[[Sequence[Sequence[Token]]], list[TaggerOutput]]


@dataclass(frozen=True)
class Model:
    """One language's model. Its caches make it unsafe to share between threads."""

    dictionary: Dictionary
    split: Splitter
    tagger: Tagger

    def tag(self, documents: Sequence[Sequence[str]], recase: Recaser | None = None) -> Tokens:
        """Returns the tokens of some documents, each given as one or more clean passages."""
        cased = map(recase, documents) if recase else documents
        split = [split_passages(self.split, passages) for passages in cased]
        outputs, tokens = self.tagger(split), list(chain.from_iterable(split))
        words, bounds = list(map(itemgetter(0), tokens)), [0, *accumulate(map(len, split))]
        widths = np.fromiter(map(len, words), np.intp, len(words))
        widths += np.frombuffer(bytes(map(itemgetter(1), tokens)), np.uint8)
        name_labels = [0 * o.pos if o.name_labels is None else o.name_labels for o in outputs]

        def lemma(token: int) -> str:
            document = bisect_right(bounds, token) - 1
            lemma_in_document = outputs[document].lemma
            return (
                lemma_in_document(token - bounds[document]) if lemma_in_document else words[token]
            )

        return Tokens(
            "\n".join(chain(*documents, [""])),
            words,
            np.concatenate([[0], widths.cumsum()]),
            bounds,
            np.concatenate([output.pos for output in outputs]),
            np.concatenate([output.morphology for output in outputs]),
            *names_from_labels(np.concatenate(name_labels)),
            lemma if outputs[0].lemma else None,
        )


def split_passages(split: Splitter, passages: Sequence[str]) -> list[Token]:
    """Returns tokens that spell out the passages, each followed by a line break."""
    tokens: list[Token] = []
    for passage in passages:
        tokens += split(passage)
        tokens[-1] = Token(tokens[-1].text, False, tokens[-1].norm)
        tokens.append(BOUNDARY)
    return tokens
