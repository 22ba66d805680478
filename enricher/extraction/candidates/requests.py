"""Finds the words in which a short request states its problem: "I was charged twice"."""

from functools import cache

import numpy as np

from enricher.arrays import Flags
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.keys.phrase_keys import keyed
from enricher.keys.spans import Spans, starts_and_ends
from enricher.keys.word_kinds import WordKind
from enricher.languages.conventions import in_language
from enricher.name_types import NO_NAME
from enricher.options import MAX_KEY
from enricher.text.tokens import Pos

# A text of more tokens than this is no short request.
_LONGEST_REQUEST = 60
# What may stand between an auxiliary and its verb: "can't I still log in".
_BETWEEN = (Pos.PART, Pos.PRON, Pos.ADV)
_WORDS = (WordKind.PLAIN, WordKind.CAPITALISED, WordKind.COMPOUND)
_DETERMINERS = (Pos.DET, Pos.PRON)


def with_problems(group: DocumentGroup, spans: Spans) -> Spans:
    """Returns the spans, and those in which each short document says what went wrong."""
    is_short = np.diff(group.document_bounds) <= _LONGEST_REQUEST
    if not (group.grammar.light_verbs and is_short.any()):
        return spans
    has_none = np.bincount(group.documents[spans.starts], minlength=len(group)) == 0
    setbacks = _setbacks(group, spans, is_short & ~has_none)
    return spans.plus(setbacks).plus(_telling_words(group, is_short & has_none))


def _setbacks(group: DocumentGroup, spans: Spans, is_tried: Flags) -> Spans:
    """Returns each thing with what befell it: "declined card" for "my card was declined"."""
    tokens, grammar, bounds = group.tokens, group.grammar, group.document_bounds
    found: dict[tuple[int, int], str] = {}
    for document in np.flatnonzero(is_tried).tolist():
        words = list(map(str.lower, tokens.words[bounds[document] : bounds[document + 1]]))
        if grammar.setbacks.isdisjoint(words):
            continue
        is_request = not grammar.request_signs.isdisjoint(words)
        if not is_request and "." in words:
            continue
        for token, word in enumerate(words, bounds.item(document)):
            if word in grammar.setbacks and (span := _thing(group, spans, token)) is not None:
                start, end = spans.starts.item(span), spans.ends.item(span)
                key = f"{word} {spans.keys[span]}"
                # A bare line is a request if it has no object, as a headline would.
                is_fit = (is_request or start < token) and len(key) <= MAX_KEY
                if is_fit and tokens.name_type.item(end - 1) == NO_NAME:
                    found[min(start, token), max(end, token + 1)] = key
    starts, ends = starts_and_ends(found)
    return Spans(starts, ends, list(found.values()))


def _thing(group: DocumentGroup, spans: Spans, setback: int) -> int | None:
    """Returns the span that a setback befell: its object, or else its subject."""
    pos = group.tokens.pos
    if ((spans.starts <= setback) & (setback < spans.ends)).any():
        return None
    before = setback
    while pos.item(before - 1) == Pos.AUX or _is_transparent(group, before - 1):
        before -= 1
    if pos.item(before - 1) == Pos.PART:  # "was not declined"
        return None
    has_determiner = pos.item(setback + 1) in _DETERMINERS
    (things,) = np.nonzero(spans.starts == setback + 1 + has_determiner)
    # In "the app reverted it", nothing befell the subject.
    if not len(things) and not (has_determiner and pos.item(setback - 1) != Pos.AUX):
        (things,) = np.nonzero(spans.ends == before)
    return things.item(0) if len(things) else None


def _is_transparent(group: DocumentGroup, token: int) -> bool:
    """Whether a word only links a subject to its state: "still", "got", "keeps getting"."""
    pos, stem = group.tokens.pos.item(token), group.lexicon.stems[group.tokens.words[token]]
    return pos == Pos.ADV or (pos == Pos.VERB and stem in _stems_of_verbs(group.lexicon)[0])


def _telling_words(group: DocumentGroup, is_tried: Flags) -> Spans:
    """Returns the verbs that state a problem, and any other word for a thing of the writer's."""
    words, pos, grammar = group.tokens.words, group.tokens.pos, group.grammar
    found = []
    for token in np.flatnonzero(is_tried[group.documents]).tolist():
        if pos.item(token) != Pos.VERB:
            if _is_a_thing(group, token):
                found.append((token, token + 1))
        elif _states_a_problem(group, token):
            start = token - (words[token - 1].lower() in grammar.verb_denials)
            found.append((start, token + 1 + (words[token + 1].lower() in grammar.verb_particles)))
    starts, ends = starts_and_ends(found)
    return keyed(group, starts, ends)


def _is_a_thing(group: DocumentGroup, token: int) -> bool:
    """Whether a word that is too vague or no noun names what is at stake: "my contactless"."""
    pos = group.tokens.pos
    if group.kinds.item(token) not in _WORDS or pos.item(token - 1) not in _DETERMINERS:
        return False
    if pos.item(token) == Pos.NOUN:
        return group.tokens.words[token - 1].lower() in in_language("first_person", group.language)
    is_telling = not (group.is_vague.item(token) or group.is_general.item(token))
    return pos.item(token) == Pos.ADJ and is_telling and pos.item(token + 1) != Pos.NOUN


def _states_a_problem(group: DocumentGroup, verb: int) -> bool:
    """Whether a verb is one of the troubles, or else is not light, and is denied or not finite."""
    pos, stem = group.tokens.pos, group.lexicon.stems[group.tokens.words[verb]]
    light_verbs, troubles = _stems_of_verbs(group.lexicon)
    if group.kinds.item(verb) not in _WORDS or stem in light_verbs:
        return False
    before = verb - 1
    while pos.item(before) in _BETWEEN:
        before -= 1
    # "Keeps logging out" and "a way to cancel" are as good as "was charged".
    is_infinitive = pos.item(verb - 1) == Pos.PART
    is_denied = group.tokens.words[verb - 1].lower() in group.grammar.verb_denials
    is_governed = pos.item(before) in (Pos.AUX, Pos.VERB, Pos.ADP)
    return is_infinitive or is_denied or is_governed or stem in troubles


@cache
def _stems_of_verbs(lexicon: Lexicon) -> tuple[set[str], set[str]]:
    """Returns the stems of the grammar's light verbs, and those of its troubles."""
    grammar, stem = lexicon.grammar, lexicon.stems.__getitem__
    return set(map(stem, grammar.light_verbs)), set(map(stem, grammar.troubles))
