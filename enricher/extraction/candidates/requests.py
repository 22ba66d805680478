"""Finds the verb in which a short request states its problem: "I was charged twice"."""

from functools import cache

import numpy as np

from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.keys.phrase_keys import keyed
from enricher.keys.spans import Spans, starts_and_ends
from enricher.keys.word_kinds import WordKind
from enricher.text.tokens import Pos

# A text of more tokens than this is no short request.
_LONGEST_REQUEST = 60
# What may stand between an auxiliary and its verb: "can't I still log in".
_BETWEEN = (Pos.PART, Pos.PRON, Pos.ADV)
_WORDS = (WordKind.PLAIN, WordKind.CAPITALISED, WordKind.COMPOUND)


def with_request_verbs(group: DocumentGroup, spans: Spans) -> Spans:
    """Returns the spans, and the telling verbs of each short document that has no span."""
    has_none = np.bincount(group.documents[spans.starts], minlength=len(group)) == 0
    is_request = has_none & (np.diff(group.document_bounds) <= _LONGEST_REQUEST)
    if not (group.grammar.light_verbs and is_request.any()):
        return spans
    verbs = np.flatnonzero(is_request[group.documents] & (group.tokens.pos == Pos.VERB)).tolist()
    words, particles = group.tokens.words, group.grammar.verb_particles
    starts, ends = starts_and_ends(
        (verb, verb + 1 + (words[verb + 1].lower() in particles))
        for verb in verbs
        if _states_a_problem(group, verb)
    )
    return spans.plus(keyed(group, starts, ends))


def _states_a_problem(group: DocumentGroup, verb: int) -> bool:
    """Whether a verb is one of the troubles, or else is neither finite nor light."""
    pos, stem = group.tokens.pos, group.lexicon.stems[group.tokens.words[verb]]
    light_verbs, troubles = _stems_of_verbs(group.lexicon)
    if group.kinds.item(verb) not in _WORDS or stem in light_verbs:
        return False
    before = verb - 1
    while pos.item(before) in _BETWEEN:
        before -= 1
    # "Keeps logging out" and "a way to cancel" are as good as "was charged".
    is_infinitive = pos.item(verb - 1) == Pos.PART
    return is_infinitive or pos.item(before) in (Pos.AUX, Pos.VERB) or stem in troubles


@cache
def _stems_of_verbs(lexicon: Lexicon) -> tuple[set[str], set[str]]:
    """Returns the stems of the grammar's light verbs, and those of its troubles."""
    grammar, stem = lexicon.grammar, lexicon.stems.__getitem__
    return set(map(stem, grammar.light_verbs)), set(map(stem, grammar.troubles))
