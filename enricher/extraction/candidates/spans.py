"""Candidates: the stretches of a text that could be keyphrases, gathered by key.

Finding spans and gathering them are separate steps, so that a method can add spans of its own.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from enricher.extraction.candidates.token_classes import published_classes, token_classes
from enricher.extraction.lexicon.keys import key_of
from enricher.extraction.lexicon.lexicon import Kind, Lexicon
from enricher.options import MAX_KEY
from enricher.text.tokens import Indices, Pos, Tokens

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
class Phrases:
    """A document's distinct keys, and their occurrences.

    The arrays have an entry per occurrence: `starts` and `ends` count tokens, and `owners` names
    the phrase. `shown[p]` is the occurrence that stands for phrase p.
    """

    tokens: Tokens
    keys: list[str]
    shown: Indices
    starts: Indices
    ends: Indices
    owners: Indices

    @property
    def counts(self) -> Indices:
        return np.bincount(self.owners, minlength=len(self.keys))

    def phrase(self, phrase: int) -> str:
        """Returns a phrase as the text wrote it."""
        at = self.shown[phrase]
        return self.tokens.written(int(self.starts[at]), int(self.ends[at]))


@dataclass(frozen=True, slots=True)
class Candidates(Phrases):
    """The candidates in order of first appearance. `offsets` counts words to each occurrence.

    Each is shown by its first occurrence, unless a later one spells it out at greater length.
    """

    stems: list[frozenset[str]]
    offsets: Indices


def published_spans(tokens: Tokens, lexicon: Lexicon) -> list[Span]:
    """The longest runs of nouns, proper nouns and adjectives, less symbols and stop words."""
    classes = published_classes(tokens, lexicon)
    bounds = _agreeing(tokens, lexicon, classes, [run.span() for run in _RUN.finditer(classes)])
    return _keyed(
        tokens,
        lexicon,
        [(a, b) for a, b in bounds if b - a > 1 or _stands_alone(tokens, lexicon, classes, a)],
    )


def _stands_alone(tokens: Tokens, lexicon: Lexicon, classes: str, at: int) -> bool:
    """Whether a word can be a candidate: no variable, nor an adjective that is never a noun."""
    word = tokens.words[at]
    if len(word) < 3 and word.isascii() and not word.isupper():
        return False
    if classes[at] != "A":
        return True
    if lexicon.kinds[word] in _STOPS:
        return False
    return lexicon.is_noun(word) or (at > 0 and tokens.pos.item(at - 1) in (Pos.DET, Pos.ADP))


def phrase_spans(tokens: Tokens, lexicon: Lexicon, classes: str | None = None) -> list[Span]:
    """Noun phrases by the language's own pattern, less those that say nothing."""
    classes = classes or token_classes(tokens, lexicon)
    found = lexicon.grammar.pattern.finditer(classes)
    bounds = [_without_quantity(tokens, lexicon, classes, *match.span()) for match in found]
    bounds = _agreeing(tokens, lexicon, classes, bounds)
    spans = _keyed(
        tokens, lexicon, [b for b in bounds if not is_vague(tokens, lexicon, classes, *b)]
    )
    renamed = _false_names(spans, lexicon) | _full_names(tokens, lexicon, classes, spans)
    renamed.update(lexicon.grammar.aliases)
    return [span._replace(key=renamed[span.key]) if span.key in renamed else span for span in spans]


def is_vague(tokens: Tokens, lexicon: Lexicon, classes: str, start: int, end: int) -> bool:
    """Whether a span is all vague words. Two such nouns may make a compound: "time series"."""
    if end - start == 1:
        word = tokens.words[start]
        return lexicon.vague[word] or len(word.rstrip(".")) < 2
    vague = all(map(lexicon.vague.__getitem__, tokens.words[start:end]))
    # A number that follows shows the compound to be cut short: "world number one".
    return vague and ("NN" not in classes[start:end] or tokens.pos.item(end) == Pos.NUM)


def _without_quantity(
    tokens: Tokens, lexicon: Lexicon, classes: str, start: int, end: int
) -> Bounds:
    """Moves the start past the amount in "millions de voitures" and "a 3 hour exam"."""
    if end - start == 1:
        return start, end
    while (link := classes.find("lN", start, end)) > 0:
        if not is_vague(tokens, lexicon, classes, start, link):
            break
        start = link + 1
    is_unit = end - start > 1 and classes[start] == "N" and lexicon.vague[tokens.words[start]]
    if is_unit and start and tokens.pos.item(start - 1) == Pos.NUM and classes[start + 1] == "N":
        is_counted = tokens.words[end - 1] != lexicon.singulars[tokens.words[end - 1]]
        start += not is_counted
    return start, end


def _agreeing(tokens: Tokens, lexicon: Lexicon, classes: str, bounds: list[Bounds]) -> list[Bounds]:
    """Cuts each span before a singular adjective after a plural: a verb, or another noun's."""
    if not (lexicon.grammar.adjectives_agree and lexicon.grammar.endings):
        return bounds

    def agreeing(start: int, end: int) -> Bounds:
        for at in range(start + 1, end):
            if classes[at] in "AE" and not tokens.words[at].endswith(("s", "x")):
                before = tokens.words[at - 1].lower()
                if classes[start:at].strip("A") and lexicon.singulars[before] != before:
                    return start, at
        return start, end

    return [agreeing(*each) if each[1] - each[0] > 1 else each for each in bounds]


def _false_names(spans: Sequence[Span], lexicon: Lexicon) -> dict[str, str]:
    """Maps plurals that look like names to a singular in the text: "Heat Pumps", "heat pump"."""
    keys = {span.key for span in spans}
    plurals = [key for key in keys if key.endswith("s") and " " in key]
    parts = ((key, *key.rpartition(" ")) for key in plurals)
    singulars = {key: first + space + lexicon.singulars[last] for key, first, space, last in parts}
    return {key: singular for key, singular in singulars.items() if singular in keys}


def _full_names(
    tokens: Tokens, lexicon: Lexicon, classes: str, spans: Sequence[Span]
) -> dict[str, str]:
    """Maps "blair" to "tony blair", if the text has no other Blair and he is a person.

    A title shows that, as in "Mr Blair", and so do two names that the dictionary lacks.
    """
    titled = {tokens.words[each.start()].lower() for each in _TITLED_SURNAME.finditer(classes)}
    bearers: dict[str, set[str]] = {}
    people = set()
    for start, end, key in spans:
        if end - start > 1 and _FULL_NAME.fullmatch(classes, start, end):
            forename, surname = tokens.words[start], key.rpartition(" ")[2]
            bearers.setdefault(surname, set()).add(key)
            is_unlisted = lexicon.is_unlisted(forename) and lexicon.is_unlisted(surname)
            if surname in titled or (forename.istitle() and is_unlisted):
                people.add(surname)
    return {surname: bearers[surname].pop() for surname in people if len(bearers[surname]) == 1}


def _keyed(tokens: Tokens, lexicon: Lexicon, bounds: Iterable[Bounds]) -> list[Span]:
    return [
        Span(start, end, key)
        for start, end in bounds
        if end - start <= MAX_TOKENS and len(key := key_of(tokens, start, end, lexicon)) <= MAX_KEY
    ]


def gather(
    tokens: Tokens, lexicon: Lexicon, spans: Iterable[Span], keep: Set[str] = frozenset()
) -> Candidates:
    """Groups spans by key. They may overlap, and come in any order.

    At most `MAX_CANDIDATES` keys stay: `keep`, the most frequent, then the earliest.
    """
    ordered = sorted(spans)
    if len(ordered) > MAX_CANDIDATES:
        counts = Counter(span.key for span in ordered)
        kept = set(sorted(counts, key=lambda key: (key not in keep, -counts[key]))[:MAX_CANDIDATES])
        ordered = [span for span in ordered if span.key in kept]
    longest: dict[str, tuple[int, int]] = {}
    for at, (start, end, key) in enumerate(ordered):
        if key not in longest or end - start > longest[key][0]:
            longest[key] = end - start, at
    shown = [at for _, at in longest.values()]
    stems = [lexicon.stem_set(tokens.words[ordered[at].start : ordered[at].end]) for at in shown]
    index = dict(zip(longest, range(len(longest)), strict=True))
    *bounds, keys = zip(*ordered, strict=True) if ordered else ((), (), ())
    starts, ends, owners = np.array([*bounds, list(map(index.__getitem__, keys))], np.intp)
    offsets = _IS_WORD[tokens.pos].cumsum()[starts]
    return Candidates(tokens, list(index), np.array(shown), starts, ends, owners, stems, offsets)
