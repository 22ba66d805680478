"""Spans: the stretches of a text that could be keyphrases, each with its key."""

import re
from collections.abc import Iterable
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from enricher.arrays import Flags, Indices, count_within
from enricher.extraction.candidates.matching import Runs
from enricher.extraction.candidates.terms import with_terms
from enricher.extraction.candidates.token_classes import among, published_classes
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import WordKind
from enricher.keys.phrase_keys import keys_of
from enricher.options import MAX_KEY
from enricher.text.tokens import NameType, Pos

MAX_TOKENS = 8
_STOPS = (WordKind.STOP, WordKind.CAPITAL_STOP)
_RUN = re.compile("[ANP]+")


class Spans(NamedTuple):
    """Occurrences: the tokens from each start up to its end."""

    starts: Indices
    ends: Indices
    keys: list[str]

    def where(self, kept: Flags) -> "Spans":
        return Spans(self.starts[kept], self.ends[kept], list(compress(self.keys, kept.tolist())))

    def plus(self, more: "Spans") -> "Spans":
        starts, ends = np.concatenate([self[:2], more[:2]], axis=1)
        return Spans(starts, ends, self.keys + more.keys)


def edges(found: Iterable[tuple[int, int]]) -> Indices:
    """Two rows, of starts and of ends."""
    return np.fromiter(chain.from_iterable(found), np.intp).reshape(-1, 2).T


def matched(pattern: re.Pattern[str], classes: str) -> Indices:
    return edges(map(re.Match.span, pattern.finditer(classes)))


def keyed(batch: DocumentGroup, starts: Indices, ends: Indices) -> Spans:
    """Gives spans their keys. They must have passed `fits`."""
    return Spans(starts, ends, keys_of(batch, starts, ends))


def fits(batch: DocumentGroup, starts: Indices, ends: Indices) -> Flags:
    """Whether each span is short enough for a key."""
    characters = batch.tokens.starts[ends] - batch.tokens.starts[starts]
    return (ends - starts <= MAX_TOKENS) & (characters <= MAX_KEY)


def published_spans(batch: DocumentGroup) -> Spans:
    """The longest runs of nouns, proper nouns and adjectives, less symbols and stop words."""
    classes = published_classes(batch)
    starts, ends = matched(_RUN, classes)
    kept = fits(batch, starts, ends)
    doubtful = (batch.entries["traits"][:, 0] < 3) | among(classes, "A")
    for at in np.flatnonzero((ends - starts == 1) & doubtful[starts]).tolist():
        kept[at] &= _stands_alone(batch, classes, starts.item(at))
    return keyed(batch, starts[kept], ends[kept])


def _stands_alone(batch: DocumentGroup, classes: str, at: int) -> bool:
    """Whether a word can be a candidate: no variable, nor an adjective that is never a noun."""
    word = batch.tokens.words[at]
    if len(word) < 3 and word.isascii() and not word.isupper():
        return False
    if classes[at] != "A":
        return True
    if batch.kinds[at] in _STOPS:
        return False
    return batch.lexicon.is_noun(word) or batch.tokens.pos.item(at - 1) in (Pos.DET, Pos.ADP)


def phrase_spans(batch: DocumentGroup, classes: str) -> Spans:
    """Noun phrases by the language's own pattern, and terms, less those that say nothing."""
    runs = Runs(classes, _name_cuts(batch, classes))
    starts, ends, _ = runs.find(batch.lexicon.grammar.pattern)
    vague = batch.has("vague")
    for at in np.flatnonzero(vague[starts] & (ends - starts > 1)).tolist():
        starts[at] = _after_quantity(batch, classes, vague, starts.item(at), ends.item(at))
    starts, ends = with_terms(batch, classes, runs, starts, ends)
    kept = fits(batch, starts, ends) & ~are_vague(batch, classes, starts, ends)
    return keyed(batch, starts[kept], ends[kept])


def _name_cuts(batch: DocumentGroup, classes: str) -> Indices:
    """The tokens at which a run of capitals parts: "Wednesday | Tony Blair | Monday"."""
    names, capital = batch.tokens.names, among(classes, "PCRB")
    stray = capital & (names == 0) & batch.has("vague")
    begins_person = (names[1:] == 2 * NameType.PERSON - 1) & (capital | among(classes, "A"))[:-1]
    parts = begins_person | (stray[:-1] & (names[1:] > 0)) | (stray[1:] & (names[:-1] > 0))
    return np.flatnonzero(parts & capital[1:]) + 1


def are_vague(batch: DocumentGroup, classes: str, starts: Indices, ends: Indices) -> Flags:
    """Whether each span is all vague words. Two such nouns may make a compound: "time series"."""
    vague = batch.has("vague")
    is_letter = (batch.entries["traits"][:, 0] < 2) | (batch.kinds == WordKind.SINGLE)
    nouns = among(classes, "N")
    is_compound = count_within(nouns[:-1] & nouns[1:], starts, ends - 1) > 0
    # A number that follows shows the compound to be cut short: "world number one".
    is_compound &= batch.tokens.pos[ends] != Pos.NUM
    all_vague: Flags = count_within(vague, starts, ends) == ends - starts
    is_lone_letter: Flags = (ends - starts == 1) & is_letter[starts]
    return (all_vague & ~is_compound) | is_lone_letter


def _after_quantity(batch: DocumentGroup, classes: str, vague: Flags, start: int, end: int) -> int:
    """Moves the start past the amount in "millions de voitures" and "a 3 hour exam"."""
    while (link := classes.find("lN", start, end)) > 0 and vague[start:link].all():
        start = link + 1
    is_unit = classes.startswith("NN", start, end) and vague.item(start)
    if is_unit and batch.tokens.pos.item(start - 1) == Pos.NUM:
        last = batch.tokens.words[end - 1]
        return start + (last == batch.lexicon.singulars[last])
    return start
