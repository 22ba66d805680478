"""Splits passages into tokens by a model's rules, and keeps compounds and technical names whole.

spaCy's tokenizer files every word it meets in a vocabulary that never shrinks. Applying its
rules here, once per distinct chunk of text, is quicker and keeps memory flat.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import chain
from typing import Any

from enricher.text.memo import Memo
from enricher.text.tokens import Token

MAX_WORD = 64
# Sudachi refuses long input, and the other segmenters slow down on it.
_SEGMENT = re.compile(r".{1,1000}(?:$|[。！？\s])|.{1,1000}")
_WORD_AND_MARK = re.compile(r"([^\W\d_]+[a-zà-ÿ])([,.;:)?!\"])")
_RUN = re.compile(rf"[\w-]{{1,{MAX_WORD}}}|\W{{1,{MAX_WORD}}}")
# Names that affix rules would take apart: C#, .NET, A*, R&D, TCP/IP, 5G, Wi-Fi.
WHOLE = re.compile(
    r"[^\W\d_]+(?:\+\+|#)\d*|\.[A-Z]{2,}|\.[Nn]et|[A-Z]\*|[A-Z]+(?:[&/][A-Z\d]+)+|\d[GK]"
)
_JOINT = re.compile(r"[\w.+#]-\w")


class ChunkSplitter(ABC):
    """Splits a language that is written with spaces, and remembers each chunk between them."""

    def __init__(self) -> None:
        self._chunks = Memo(self._spaced)

    def __call__(self, passage: str) -> list[Token]:
        chunks = passage.split(" ")
        if max(map(len, chunks)) > MAX_WORD:
            # Kept out of the cache, whose bound counts entries and not their size.
            split = (self._chunks[c] if len(c) <= MAX_WORD else _long_chunk(c) for c in chunks)
            return list(chain.from_iterable(split))
        return list(chain.from_iterable(map(self._chunks.__getitem__, chunks)))

    def _spaced(self, chunk: str) -> tuple[Token, ...]:
        return _then_space(self.split(chunk)) if chunk else (Token(" ", False),)

    @abstractmethod
    def split(self, chunk: str) -> list[Token]:
        """Returns the tokens that spell a chunk."""


def _long_chunk(chunk: str) -> tuple[Token, ...]:
    """Cuts a long chunk at its punctuation, since affix rules take quadratic time."""
    return _then_space([Token(run, False) for run in _RUN.findall(chunk)])


class RuleSplitter(ChunkSplitter):
    """Splits by the rules of a spaCy tokenizer."""

    def __init__(self, tokenizer: Any) -> None:
        from spacy.attrs import NORM, ORTH  # Our own taggers must not wait for spaCy.

        super().__init__()
        self._special = {
            text: [Token(part[ORTH], False, part.get(NORM)) for part in parts]
            for text, parts in (tokenizer.rules or {}).items()
        }
        no_match = re.compile("(?!)").search
        self._prefix = tokenizer.prefix_search or no_match
        self._suffix = tokenizer.suffix_search or no_match
        self._keeps = tokenizer.token_match or no_match
        self._infixes = tokenizer.infix_finditer or (lambda text: ())

    def split(self, chunk: str) -> list[Token]:
        if chunk not in self._special:
            if chunk.isalpha():
                return [Token(chunk, False)]
            found = _WORD_AND_MARK.fullmatch(chunk)
            if found and found[1] not in self._special:
                return [Token(found[1], False), Token(found[2], False)]
        return self._split(chunk)

    def _split(self, chunk: str) -> list[Token]:
        before: list[Token] = []
        after: list[Token] = []
        while chunk:
            if chunk in self._special:
                return [*before, *self._special[chunk], *after]
            if chunk.isalpha() or WHOLE.fullmatch(chunk) or self._keeps(chunk):
                return [*before, Token(chunk, False), *after]
            prefix, suffix = self._prefix(chunk), self._suffix(chunk)
            rest = chunk[: suffix.start()] if suffix else chunk
            if not suffix and WHOLE.fullmatch(chunk.removesuffix(".")):
                rest = chunk[:-1]
            if prefix and prefix.end() and not (rest in self._special or WHOLE.fullmatch(rest)):
                before.append(Token(prefix[0], False))
                chunk = chunk[prefix.end() :]
            elif rest != chunk:
                after.insert(0, Token(chunk[len(rest) :], False))
                chunk = rest
            else:
                break
        return [*before, *(Token(part, False) for part in self._parts(chunk) if part), *after]

    def _parts(self, word: str) -> Iterator[str]:
        start = 0
        for infix in self._infixes(word):
            at = infix.start()
            if at and not _JOINT.match(word, at - 1):
                yield word[start:at]
                yield infix[0]
                start = infix.end()
        yield word[start:]


def segment(nlp: Any, passage: str) -> list[Token]:
    """Splits by the model's own word segmenter, as Chinese and Japanese need."""
    with nlp.memory_zone():
        return [
            Token(token.text, bool(token.whitespace_), token.norm_)
            for part in _SEGMENT.findall(passage)
            for token in nlp.make_doc(part)
        ]


def _then_space(tokens: list[Token]) -> tuple[Token, ...]:
    return (*tokens[:-1], Token(tokens[-1].text, True, tokens[-1].norm))
