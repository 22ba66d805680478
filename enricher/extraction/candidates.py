"""Candidates: the stretches of a text that could be keyphrases, gathered by key.

Finding spans and gathering them are separate steps, so that a method can add spans of its own.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enricher.extraction import words as classes
from enricher.extraction.keys import MAX_KEY, key_of
from enricher.extraction.words import Words
from enricher.text.tokens import GERUND, PARTICIPLE, Pos, Tokens

MAX_CANDIDATES = 2500
MAX_TOKENS = 8
_RUN = re.compile("[ANP]+")


class Span(NamedTuple):
    """One occurrence: the tokens from `start` up to `end`."""

    start: int
    end: int
    key: str


@dataclass(frozen=True, slots=True)
class Candidates:
    """Distinct keys in order of first appearance, and their occurrences in text order.

    Candidate c first occurs at `first[c]`, an index into `starts`, `ends` and `owners`.
    """

    keys: list[str]
    stems: list[frozenset[str]]
    first: list[int]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    owners: NDArray[np.intp]

    @property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.owners, minlength=len(self.keys))

    def phrase(self, candidate: int, tokens: Tokens) -> str:
        """As the text first wrote it."""
        at = self.first[candidate]
        return tokens.written(int(self.starts[at]), int(self.ends[at]))


def _letter_tables() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Letters by word class and part of speech: as published, and for a grammar's pattern."""
    published = np.full((classes.CLASSES, len(Pos)), ord("."), np.uint8)
    published[:, [Pos.NOUN, Pos.PROPN, Pos.ADJ]] = [*b"NPA"]
    published[[classes.BARRED, classes.LINK, classes.NAME_LINK, classes.SINGLE]] = ord(".")
    plus = published.copy()
    plus[[classes.STOP, classes.CAPITAL_STOP]] = ord(".")
    plus[[classes.CAPITAL_STOP, classes.SINGLE], Pos.PROPN] = ord("P")
    plus[classes.SINGLE, Pos.NOUN] = ord("P")
    plus[[classes.PLAIN, classes.COMPOUND], Pos.PROPN] = ord("N")
    plus[:, Pos.DET] = ord("d")
    # Taggers seldom met such words in training, and guess wildly.
    plus[classes.TECHNICAL] = ord("P")
    plus[classes.COMPOUND, [Pos.VERB, Pos.ADV, Pos.X, Pos.NUM]] = ord("A")
    plus[classes.LINK] = ord("l")
    plus[classes.NAME_LINK] = ord("o")
    return published, plus


_PUBLISHED, _PLUS = _letter_tables()


def letters_of(tokens: Tokens, words: Words, *, published: bool = False) -> str:
    """One letter per token, for patterns to match. `data/default.toml` lists them."""
    kinds = np.frombuffer(bytes(map(words.classes.__getitem__, tokens.words)), np.uint8)
    letters = (_PUBLISHED if published else _PLUS)[kinds, tokens.pos]
    if not published:
        verbs = (tokens.pos == Pos.VERB.value) & (kinds <= classes.CAPITALISED)
        letters[verbs & (tokens.features & PARTICIPLE > 0)] = ord("E")
        letters[verbs & (tokens.features & GERUND > 0)] = ord("G")
    return letters.tobytes().decode()


def published_spans(tokens: Tokens, words: Words) -> list[Span]:
    """The longest runs of nouns, proper nouns and adjectives."""
    runs = _RUN.finditer(letters_of(tokens, words, published=True))
    return _keyed(tokens, words, (run.span() for run in runs))


def phrase_spans(tokens: Tokens, words: Words) -> list[Span]:
    """Noun phrases by the language's own pattern, less those that say nothing."""
    letters = letters_of(tokens, words)
    # A pattern backtracks, so it must not meet an endless run of adjectives.
    letters = re.sub("[AP]{50}", lambda run: run[0][:-1] + ".", letters)
    vague = words.grammar.vague
    singulars = words.singulars
    bounds = []
    for match in words.grammar.pattern.finditer(letters):
        start, end = match.span()
        # "Millions de voitures" is about cars.
        while (link := letters.find("l", start, end)) > 0 and letters[link + 1] == "N":
            if not all(singulars[word.lower()] in vague for word in tokens.words[start:link]):
                break
            start = link + 1
        bounds.append((start, end))
    return [span for span in _keyed(tokens, words, bounds) if not _says_nothing(span.key, words)]


def _says_nothing(key: str, words: Words) -> bool:
    grammar = words.grammar
    for word in key.split(" "):
        if word not in grammar.vague and words.singulars[word] not in grammar.vague:
            return len(key.rstrip(".")) < 2 or words.classes[key] == classes.STOP and len(key) > 3
    return True


def _keyed(tokens: Tokens, words: Words, bounds: Iterable[tuple[int, int]]) -> list[Span]:
    spans = [
        Span(start, end, key_of(tokens, start, end, words))
        for start, end in bounds
        if end - start <= MAX_TOKENS
    ]
    return [span for span in spans if len(span.key) <= MAX_KEY]


def capped(spans: Sequence[Span], keep: Set[str] = frozenset()) -> Sequence[Span]:
    """The spans of at most `MAX_CANDIDATES` keys: `keep`, the most frequent, then the earliest."""
    if len(spans) <= MAX_CANDIDATES:
        return spans
    counts = Counter(span.key for span in sorted(spans))
    kept = set(sorted(counts, key=lambda key: (key not in keep, -counts[key]))[:MAX_CANDIDATES])
    return [span for span in spans if span.key in kept]


def gather(tokens: Tokens, words: Words, spans: Iterable[Span]) -> Candidates:
    """Groups spans by key. They may overlap, and come in any order."""
    ordered = sorted(spans)
    index: dict[str, int] = {}
    first = []
    stems = []
    links = words.grammar.links | words.grammar.name_links
    for at, (start, end, key) in enumerate(ordered):
        if key not in index:
            index[key] = len(index)
            first.append(at)
            stems.append(
                frozenset([words.stems[w] for w in tokens.words[start:end] if w not in links])
            )
    table = np.array([(start, end, index[key]) for start, end, key in ordered], np.intp)
    starts, ends, owners = table.reshape(-1, 3).T
    return Candidates(list(index), stems, first, starts, ends, owners)
