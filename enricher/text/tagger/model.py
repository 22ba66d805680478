"""A language's model, which turns clean passages into tagged tokens."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from operator import itemgetter

import numpy as np

from enricher.text.tagger.casing import Recaser
from enricher.text.tokens import BOUNDARY, Dictionary, Tags, Token, Tokens

Splitter = Callable[[str], list[Token]]
Tagger = Callable[[Sequence[Sequence[Token]]], list[Tags]]


@dataclass(frozen=True)
class Model:
    """One language's model. Its caches make it unsafe to share between threads."""

    dictionary: Dictionary
    split: Splitter
    tagger: Tagger

    def tag(self, documents: Sequence[Sequence[str]], recase: Recaser | None = None) -> Tokens:
        """The tokens of some documents, each given as one or more clean passages."""
        cased = map(recase, documents) if recase else documents
        split = [split_passages(self.split, passages) for passages in cased]
        tags, tokens = self.tagger(split), list(chain.from_iterable(split))
        words, bounds = list(map(itemgetter(0), tokens)), [0, *accumulate(map(len, split))]
        widths = np.fromiter(map(len, words), np.intp, len(words))
        widths += np.frombuffer(bytes(map(itemgetter(1), tokens)), np.uint8)

        def lemma(at: int) -> str:
            number = bisect_right(bounds, at) - 1
            own = tags[number].lemma
            return own(at - bounds[number]) if own else words[at]

        return Tokens(
            "\n".join(chain(*documents, [""])),
            words,
            np.concatenate([[0], widths.cumsum()]),
            bounds,
            np.concatenate([each.pos for each in tags]),
            np.concatenate([each.features for each in tags]),
            np.concatenate([0 * each.pos if each.names is None else each.names for each in tags]),
            lemma if tags[0].lemma else None,
        )


def split_passages(split: Splitter, passages: Sequence[str]) -> list[Token]:
    """Tokens that spell out the passages, each followed by a line break."""
    tokens: list[Token] = []
    for passage in passages:
        tokens += split(passage)
        tokens[-1] = Token(tokens[-1].text, False, tokens[-1].norm)
        tokens.append(BOUNDARY)
    return tokens
