"""Finds the noun phrases that are candidates: by the paper's rule, or by a language's grammar."""

import re

import numpy as np

from enricher.arrays import Flags, Indices, count_within
from enricher.extraction.candidates.letters import among
from enricher.extraction.candidates.matching import ClassRuns, matches
from enricher.extraction.candidates.terms import with_terms
from enricher.extraction.candidates.token_classes import published_classes
from enricher.keys.group import DocumentGroup
from enricher.keys.phrase_keys import keyed
from enricher.keys.spans import Spans
from enricher.keys.word_kinds import WordKind
from enricher.name_types import NO_NAME, NameType
from enricher.options import MAX_KEY
from enricher.text.tokens import Pos

MAX_TOKENS = 8
# A year has fewer digits.
_SERIAL_NUMBER = re.compile(r"#\d+|\d{5,}")
_NOUNS_AND_ADJECTIVES = re.compile("[ANP]+")


def fits_a_key(group: DocumentGroup, starts: Indices, ends: Indices) -> Flags:
    """Whether each span is short enough for a key."""
    characters = group.tokens.offsets[ends] - group.tokens.offsets[starts]
    return (ends - starts <= MAX_TOKENS) & (characters <= MAX_KEY)


def published_spans(group: DocumentGroup) -> Spans:
    """Returns the longest runs of nouns and adjectives, less symbols and stop words."""
    classes = published_classes(group)
    starts, ends = matches(_NOUNS_AND_ADJECTIVES, classes)
    kept = fits_a_key(group, starts, ends)
    is_doubtful = (group.letters < 3) | among(classes, "A")
    for span in np.flatnonzero((ends - starts == 1) & is_doubtful[starts]).tolist():
        kept[span] &= _stands_alone(group, classes, starts.item(span))
    return keyed(group, starts[kept], ends[kept])


def _stands_alone(group: DocumentGroup, classes: str, token: int) -> bool:
    """Whether a word can be a candidate: no variable, nor an adjective that is never a noun."""
    word = group.tokens.words[token]
    if len(word) < 3 and word.isascii() and not word.isupper():
        return False
    if classes[token] != "A":
        return True
    if group.kinds[token] in (WordKind.STOP, WordKind.CAPITAL_STOP):
        return False
    return group.lexicon.is_noun(word) or group.tokens.pos.item(token - 1) in (Pos.DET, Pos.ADP)


def grammar_spans(group: DocumentGroup, classes: str) -> Spans:
    """Returns the noun phrases and terms of the language's grammar, less those that say nothing."""
    runs = ClassRuns(classes, _cuts_between_names(group, classes))
    starts, ends, _ = runs.find(group.grammar.pattern)
    for span in np.flatnonzero(group.is_vague[starts] & (ends - starts > 1)).tolist():
        starts[span] = _after_quantity(group, classes, starts.item(span), ends.item(span))
    starts, ends = with_terms(group, classes, runs, starts, ends)
    kept = fits_a_key(group, starts, ends) & ~say_nothing(group, classes, starts, ends)
    return keyed(group, starts[kept], ends[kept])


def _cuts_between_names(group: DocumentGroup, classes: str) -> Indices:
    """Returns the tokens at which a run of capitals parts: "Wednesday | Tony Blair | Monday"."""
    tokens, has_capital = group.tokens, among(classes, "PCRB")
    is_named = tokens.name_type != NO_NAME
    is_stray = has_capital & ~is_named & group.is_vague
    opens_person = tokens.opens_name & (tokens.name_type == NameType.PERSON)
    is_cut = opens_person[1:] & (has_capital | among(classes, "A"))[:-1]
    # The tagger may have missed the forename, and marked only the word after it.
    is_near_name = is_named | np.roll(is_named, -1)
    is_cut |= (is_stray[:-1] & is_near_name[1:]) | (is_stray[1:] & is_named[:-1])
    return np.flatnonzero(is_cut & has_capital[1:]) + 1


def say_nothing(group: DocumentGroup, classes: str, starts: Indices, ends: Indices) -> Flags:
    """Whether each span is a letter, a label, or vague words that are no compound noun."""
    is_letter = (group.letters < 2) | (group.kinds == WordKind.SINGLE)
    is_noun = among(classes, "N")
    is_compound = count_within(is_noun[:-1] & is_noun[1:], starts, ends - 1) > 0
    all_vague: Flags = count_within(group.is_vague, starts, ends) == ends - starts
    # A number that follows shows the compound to be cut short: "world number one".
    for span in np.flatnonzero(all_vague & is_compound).tolist():
        after = ends.item(span)
        is_number = group.tokens.pos.item(after) == Pos.NUM
        is_compound[span] = not (is_number or group.tokens.words[after] in group.grammar.numbers)
    says_nothing: Flags = (all_vague & ~is_compound) | ((ends - starts == 1) & is_letter[starts])
    for span in np.flatnonzero((ends - starts == 1) & (group.tokens.pos[ends] == Pos.NUM)).tolist():
        says_nothing[span] |= _labels_a_number(group, starts.item(span))
    return says_nothing


def _labels_a_number(group: DocumentGroup, token: int) -> bool:
    """Whether a word only says what a serial number is the number of: "Bug 752376"."""
    word, number = group.tokens.words[token : token + 2]
    return bool(_SERIAL_NUMBER.fullmatch(number)) and word.lower() in group.grammar.empty_words


def _after_quantity(group: DocumentGroup, classes: str, start: int, end: int) -> int:
    """Returns a span's start past the amount in "millions de voitures" and "a 3 hour exam"."""
    while (link := classes.find("lN", start, end)) > 0 and group.is_vague[start:link].all():
        start = link + 1
    is_unit = classes.startswith("NN", start, end) and group.is_vague.item(start)
    if is_unit and group.tokens.pos.item(start - 1) == Pos.NUM:
        last = group.tokens.words[end - 1]
        return start + (last == group.lexicon.singulars[last])
    return start
