"""Repairs the classes of words that are both nouns and verbs, where the tagger is often wrong."""

from collections import Counter

import numpy as np

from enricher.arrays import Codes, Flags
from enricher.extraction.candidates.letters import OUTSIDE, among
from enricher.keys.group import DocumentGroup
from enricher.keys.word_kinds import WordKind
from enricher.text.tokens import GERUND, MAYBE_VERB, PARTICIPLE, Pos

# A passage of at most this many words is read as a phrase, and not as a clause.
_LONGEST_SHORT_TITLE = 3
_ENDS_A_CLAUSE = np.isin(np.arange(len(Pos)), [Pos.SPACE, Pos.PUNCT, Pos.SCONJ])
_OPENS_AN_OBJECT = np.isin(np.arange(len(Pos)), [Pos.DET, Pos.ADJ, Pos.NUM, Pos.PROPN])


def repair_verbs(classes: Codes, group: DocumentGroup) -> None:
    """Changes the classes in place, by how many finite verbs each token's clause has."""
    pos, morphology = group.tokens.pos, group.tokens.morphology
    is_finite = ((pos == Pos.VERB) | (pos == Pos.AUX)) & (morphology & (PARTICIPLE | GERUND) == 0)
    clauses = _ENDS_A_CLAUSE[pos].cumsum()
    verbs_in_clause = np.bincount(clauses[is_finite], minlength=len(pos) + 1)[clauses]
    _take_second_verbs_for_nouns(classes, group, is_finite, verbs_in_clause > 1)
    _end_at_likely_verbs(classes, group, verbs_in_clause == 0)
    _complete_short_titles(classes, group)


def _take_second_verbs_for_nouns(
    classes: Codes, group: DocumentGroup, is_finite: Flags, has_two_verbs: Flags
) -> None:
    """Reads a plural as a noun where its clause has another verb.

    It stands beside that verb ("pumps stop", "answers queries"), or ends a bare object of a
    preposition ("against storm surges").
    """
    pos = group.tokens.pos
    is_plural = group.is_plural & (pos == Pos.VERB)
    is_object = (np.roll(pos, 2) == Pos.ADP) & np.roll(_ENDS_A_CLAUSE[pos], -1) & has_two_verbs
    is_suspect = is_finite & is_plural & np.roll(classes == ord("N"), 1)
    for first in (is_suspect & (is_object | np.roll(is_finite, -1))).nonzero()[0].tolist():
        token = first + is_plural.item(first + 1)
        if group.lexicon.is_noun(group.tokens.words[token]):
            classes[token] = ord("N")


def _end_at_likely_verbs(classes: Codes, group: DocumentGroup, lacks_verb: Flags) -> None:
    """Ends a phrase at a noun that may be a verb.

    It does so before an object, at a third word, and in a clause that has no verb. Two
    words that the text has together again stay a phrase.
    """
    tokens, stems = group.tokens, group.stems
    is_noun = among(classes, "NPn")
    is_third = np.roll(among(classes, "NPnG"), 1) & np.roll(among(classes, "NPnAG"), 2)
    has_object = np.roll(is_noun, 1) & np.roll(_OPENS_AN_OBJECT[tokens.pos], -1)
    is_needed = np.roll(is_noun, 1) & lacks_verb
    is_needed &= np.roll(is_noun, 2) | (np.roll(tokens.pos, 2) != Pos.DET)
    may_be_verb = (tokens.morphology & MAYBE_VERB > 0) & (classes == ord("N"))
    (doubtful,) = (may_be_verb & (is_third | is_needed | has_object)).nonzero()
    pairs = np.roll(stems, 1) * len(stems) + stems
    counts = Counter(pairs[np.isin(pairs, pairs[doubtful])].tolist())
    classes[[token for token in doubtful.tolist() if counts[pairs.item(token)] == 1]] = OUTSIDE


def _complete_short_titles(classes: Codes, group: DocumentGroup) -> None:
    """Reads a short title as a phrase, though its last word could be a verb: "Bus stops"."""
    tokens = group.tokens
    (breaks,) = np.nonzero(tokens.pos == Pos.SPACE)
    starts, lasts = np.append(0, breaks[:-1] + 1), breaks - 1
    lasts -= (lasts - starts == 2) & (tokens.pos[lasts] == Pos.PUNCT)  # Two words and a stop.
    is_short = (starts < lasts) & (lasts - starts < _LONGEST_SHORT_TITLE)
    is_doubtful = is_short & (tokens.morphology[lasts] & MAYBE_VERB > 0)
    # "Markets slump" agrees as a clause does, and "Dollar falls" says nothing as a phrase.
    classes[lasts[is_doubtful & group.is_vague[lasts] & group.is_plural[lasts]]] = OUTSIDE
    is_doubtful &= ~(group.is_plural[lasts - 1] | group.is_vague[lasts])
    for start, last in zip(starts[is_doubtful].tolist(), lasts[is_doubtful].tolist(), strict=True):
        if (
            group.kinds.item(last) in (WordKind.PLAIN, WordKind.CAPITALISED)
            and group.lexicon.is_noun(tokens.words[last])
            and not tokens.name_type.item(last - 1)
            and not classes[start:last].tobytes().strip(b"ANPnh")
        ):
            classes[last] = ord("N")
