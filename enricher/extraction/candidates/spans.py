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

from enricher.extraction.candidates.token_classes import letters_of, published_letters
from enricher.extraction.lexicon.keys import key_of
from enricher.extraction.lexicon.words import Kind, Words
from enricher.options import MAX_KEY
from enricher.text.tokens import Pos, Tokens

MAX_CANDIDATES = 2500
MAX_TOKENS = 8
_STOPS = (Kind.STOP, Kind.CAPITAL_STOP)
_IS_WORD = np.array([pos not in (Pos.PUNCT, Pos.SPACE) for pos in Pos], np.intp)
_RUN = re.compile("[ANP]+")
_TITLED_SURNAME = re.compile("(?<=t)[PC](?![PC])")
_FULL_NAME = re.compile("[PC]S?[PC]")

Bounds = tuple[int, int]


class Span(NamedTuple):
    """One occurrence: the tokens from `start` up to `end`."""

    start: int
    end: int
    key: str


@dataclass(frozen=True, slots=True)
class Candidates:
    """Distinct keys in order of first appearance, and their occurrences in text order.

    The arrays have an entry per occurrence: `starts` and `ends` count tokens, `offsets` counts
    words, and `owners` names the candidate. `shown[c]` is the occurrence that stands for
    candidate c: the first, unless a later one spells it out at greater length.
    """

    keys: list[str]
    stems: list[frozenset[str]]
    shown: list[int]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    offsets: NDArray[np.intp]
    owners: NDArray[np.intp]

    @property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.owners, minlength=len(self.keys))

    def phrase(self, candidate: int, tokens: Tokens) -> str:
        """As the text wrote it."""
        at = self.shown[candidate]
        return tokens.written(int(self.starts[at]), int(self.ends[at]))


def published_spans(tokens: Tokens, words: Words) -> list[Span]:
    """The longest runs of nouns, proper nouns and adjectives, less symbols and stop words."""
    letters = published_letters(tokens, words)
    bounds = _agreeing(tokens, words, letters, [run.span() for run in _RUN.finditer(letters)])
    return _keyed(
        tokens,
        words,
        [(a, b) for a, b in bounds if b - a > 1 or _stands_alone(tokens, words, letters, a)],
    )


def _stands_alone(tokens: Tokens, words: Words, letters: str, at: int) -> bool:
    """Not a variable from a formula, nor an adjective that could not be a noun."""
    word = tokens.words[at]
    if len(word) < 3 and word.isascii() and not word.isupper():
        return False
    if letters[at] != "A":
        return True
    if words.kinds[word] in _STOPS:
        return False
    return words.is_noun(word) or (at > 0 and tokens.pos.item(at - 1) in (Pos.DET, Pos.ADP))


def phrase_spans(tokens: Tokens, words: Words, letters: str | None = None) -> list[Span]:
    """Noun phrases by the language's own pattern, less those that say nothing."""
    letters = letters or letters_of(tokens, words)
    matches = words.grammar.pattern.finditer(letters)
    bounds = [_without_quantity(tokens, words, letters, *match.span()) for match in matches]
    bounds = _agreeing(tokens, words, letters, bounds)
    spans = _keyed(tokens, words, [b for b in bounds if not is_vague(tokens, words, letters, *b)])
    renamed = _false_names(spans, words) | _full_names(tokens, words, letters, spans)
    renamed.update(words.grammar.aliases)
    return [span._replace(key=renamed[span.key]) if span.key in renamed else span for span in spans]


def is_vague(tokens: Tokens, words: Words, letters: str, start: int, end: int) -> bool:
    """Vague words say nothing, unless two such nouns make a compound like "time series"."""
    if end - start == 1:
        word = tokens.words[start]
        return words.vague[word] or len(word.rstrip(".")) < 2
    vague = all(map(words.vague.__getitem__, tokens.words[start:end]))
    # A number that follows shows the compound to be cut short: "world number one".
    return vague and ("NN" not in letters[start:end] or tokens.pos.item(end) == Pos.NUM)


def _without_quantity(tokens: Tokens, words: Words, letters: str, start: int, end: int) -> Bounds:
    """The start moves past the amount in "millions de voitures" and "a 3 hour exam"."""
    if end - start == 1:
        return start, end
    while (link := letters.find("lN", start, end)) > 0:
        if not is_vague(tokens, words, letters, start, link):
            break
        start = link + 1
    is_unit = end - start > 1 and letters[start] == "N" and words.vague[tokens.words[start]]
    if is_unit and start and tokens.pos.item(start - 1) == Pos.NUM and letters[start + 1] == "N":
        is_counted = tokens.words[end - 1] != words.singulars[tokens.words[end - 1]]
        start += not is_counted
    return start, end


def _agreeing(tokens: Tokens, words: Words, letters: str, bounds: list[Bounds]) -> list[Bounds]:
    """Each ends before a singular adjective that follows a plural: a verb, or another noun's."""
    if not (words.grammar.adjectives_agree and words.grammar.endings):
        return bounds

    def agreeing(start: int, end: int) -> Bounds:
        for at in range(start + 1, end):
            if letters[at] in "AE" and not tokens.words[at].endswith(("s", "x")):
                before = tokens.words[at - 1].lower()
                if letters[start:at].strip("A") and words.singulars[before] != before:
                    return start, at
        return start, end

    return [agreeing(*each) if each[1] - each[0] > 1 else each for each in bounds]


def _false_names(spans: Sequence[Span], words: Words) -> dict[str, str]:
    """The key "heat pump" for "Heat Pumps", if the text also has the singular."""
    keys = {span.key for span in spans}
    plurals = [key for key in keys if key.endswith("s") and " " in key]
    parts = ((key, *key.rpartition(" ")) for key in plurals)
    singulars = {key: first + space + words.singulars[last] for key, first, space, last in parts}
    return {key: singular for key, singular in singulars.items() if singular in keys}


def _full_names(
    tokens: Tokens, words: Words, letters: str, spans: Sequence[Span]
) -> dict[str, str]:
    """The key "tony blair" for "blair", if the text has no other Blair and he is a person.

    A title shows that, as in "Mr Blair", and so do two names that the dictionary lacks.
    """
    titled = {tokens.words[each.start()].lower() for each in _TITLED_SURNAME.finditer(letters)}
    bearers: dict[str, set[str]] = {}
    people = set()
    for start, end, key in spans:
        if end - start > 1 and _FULL_NAME.fullmatch(letters, start, end):
            forename, surname = tokens.words[start], key.rpartition(" ")[2]
            bearers.setdefault(surname, set()).add(key)
            is_unlisted = words.is_unlisted(forename) and words.is_unlisted(surname)
            if surname in titled or (forename.istitle() and is_unlisted):
                people.add(surname)
    return {surname: bearers[surname].pop() for surname in people if len(bearers[surname]) == 1}


def _keyed(tokens: Tokens, words: Words, bounds: Iterable[Bounds]) -> list[Span]:
    return [
        Span(start, end, key)
        for start, end in bounds
        if end - start <= MAX_TOKENS and len(key := key_of(tokens, start, end, words)) <= MAX_KEY
    ]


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
    longest: dict[str, tuple[int, int]] = {}
    for at, (start, end, key) in enumerate(ordered):
        if key not in longest or end - start > longest[key][0]:
            longest[key] = end - start, at
    shown = [at for _, at in longest.values()]
    stems, links = words.stems, words.links
    stem_sets = [
        frozenset([stems[word] for word in tokens.words[start:end] if word not in links])
        for start, end, _ in map(ordered.__getitem__, shown)
    ]
    index = dict(zip(longest, range(len(longest)), strict=True))
    *bounds, keys = zip(*ordered, strict=True) if ordered else ((), (), ())
    starts, ends, owners = np.array([*bounds, list(map(index.__getitem__, keys))], np.intp)
    offsets = _IS_WORD[tokens.pos].cumsum()[starts]
    return Candidates(list(index), stem_sets, shown, starts, ends, offsets, owners)
