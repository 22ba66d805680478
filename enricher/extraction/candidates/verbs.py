"""Mends an English tagger's commonest slip: taking a verb for a noun, or the reverse.

In "a search engine answers queries" every word could be a noun. Agreement and the lack of any other
verb settle it, and so does the document's own use of the same two words elsewhere.
"""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from enricher.extraction.lexicon.words import Kind, Words
from enricher.text.tokens import GERUND, PARTICIPLE, PLURAL, Pos, Tokens

_N, _NOTHING = b"N."
_NOUNS = frozenset(b"NPn")
_ONE = frozenset(("a", "an", "each", "every", "another"))
_OPENS_OBJECT = _ONE | {"the", "its", "their"}
_MODIFIERS = re.compile(rb"[ANPEGnh]*\Z")
_QUESTIONS = frozenset(("when", "where", "why", "how"))
_CLAUSE_OPENERS = _QUESTIONS | {*".!?:;\n", "if", "because", "although", "while"}
# In tokens. It also keeps the work linear in a text with no punctuation.
_LONGEST_CLAUSE = 30
_LONGEST_BARE_TITLE = 4


def mend_verbs(letters: NDArray[np.uint8], tokens: Tokens, words: Words) -> None:
    """Changes `letters` in place."""
    text = _Text(letters.tobytes(), tokens, words)
    plural = tokens.features & PLURAL
    suspects = (letters[1:] == _N) & (letters[:-1] != _NOTHING) & (plural[1:] != plural[:-1])
    for at in (suspects.nonzero()[0] + 1).tolist():
        if words.verbal[tokens.words[at]] and letters[at - 1] != _NOTHING and text.is_verb(at):
            letters[at] = _NOTHING
    title = tokens.words.index("\n")
    verbs = (tokens.pos == Pos.VERB.value) & (letters == _NOTHING)
    for at in (verbs[:-1] & (tokens.pos[1:] == Pos.SPACE.value)).nonzero()[0].tolist():
        if text.ends_label(at):
            letters[at] = _N
    if title <= _LONGEST_CLAUSE:
        for at in verbs[:title].nonzero()[0].tolist():
            if text.is_compounded(at):
                letters[at] = _N


class _Text:
    def __init__(self, letters: bytes, tokens: Tokens, words: Words) -> None:
        self._letters, self._tokens, self._words = letters, tokens, words

    def is_verb(self, at: int) -> bool:
        """For a word tagged as a noun, whose number differs from the word's before it."""
        written, letters, words = self._tokens.words, self._letters, self._words
        word, before, after = written[at], written[at - 1], written[at + 1]
        if letters[at - 1] not in b"NPnAG":
            return False
        is_inflected = words.singulars[word] != word
        if not words.is_noun(word):
            found = is_inflected or letters[at - 1] in _NOUNS
        elif after == "of" or not (letters[at - 1] in _NOUNS or words.is_only_noun(before)):
            found = False
        elif is_inflected and after in _OPENS_OBJECT and letters[at - 1] in _NOUNS:
            found = True
        elif after == "\n" and at <= _LONGEST_BARE_TITLE and written[0].lower() in _QUESTIONS:
            # "Why flow temperature matters", where the text goes on about flow temperature.
            found = self._recurs(at - 2)
        else:
            found = self._agrees_as_verb(at, is_inflected)
        return found and not self._recurs(at - 1)

    def _recurs(self, at: int) -> bool:
        """Whether this word and the next stand together elsewhere too."""
        return self._pairs[self._stems[at], self._stems[at + 1]] > 1

    def _agrees_as_verb(self, at: int, is_inflected: bool) -> bool:
        written, letters, tokens = self._tokens.words, self._letters, self._tokens
        modifiers = _MODIFIERS.search(letters, max(at - 8, 0), at)
        start = modifiers.start() if modifiers else at
        goes_on = letters[at + 1] in b"ANPGnh" or tokens.pos.item(at + 1) in (Pos.ADV, Pos.ADJ)
        # "A web services architecture" may still be one phrase.
        before_singular = letters[at + 1] in _NOUNS and not tokens.features[at + 1] & PLURAL
        counted = self._words.vague[written[start]] and letters[start] == _N
        if is_inflected and written[start - 1].lower() in _ONE and not counted:
            return not before_singular or (
                written[start - 2] in (",", *_CLAUSE_OPENERS) and self._lacks_verb(at, True)
            )
        if letters[at - 1] not in _NOUNS:
            return False
        start -= letters[start - 1] == ord("d")
        if written[start - 1].lower() not in _CLAUSE_OPENERS or (is_inflected and not goes_on):
            return False
        return self._lacks_verb(at, before_singular)

    def _lacks_verb(self, at: int, before_singular: bool) -> bool:
        """Whether the clause that this word is in goes on, and ends with no verb."""
        tokens = self._tokens
        rest = slice(at + 1, at + _LONGEST_CLAUSE)
        tags = zip(tokens.pos[rest].tolist(), tokens.features[rest].tolist(), strict=True)
        for distance, (pos, features) in enumerate(tags):
            if pos == Pos.AUX or (pos == Pos.VERB and not features & (PARTICIPLE | GERUND)):
                return False
            if pos == Pos.SPACE:
                # A heading needs no verb.
                return distance > 0 and not before_singular and self._letters[at + 1] in b"NG"
            if pos in (Pos.PUNCT, Pos.SCONJ):
                return distance > 0
        return False

    def _may_be_noun(self, word: str) -> bool:
        words = self._words
        return words.kinds[word] in (Kind.PLAIN, Kind.CAPITALISED) and words.is_noun(word)

    def ends_label(self, at: int) -> bool:
        """For a passage's last word, tagged as a verb: the title or cell "Heat pumps" has none."""
        written, words = self._tokens.words, self._words
        word, start = written[at], at
        while start and written[start - 1] != "\n" and at - start < _LONGEST_BARE_TITLE:
            start -= 1
        return (
            0 < at - start < _LONGEST_BARE_TITLE
            and not self._letters[start:at].strip(b"ANPnh")
            and self._may_be_noun(word)
            and words.singulars[word] != word
            and not words.vague[word]
        )

    def is_compounded(self, at: int) -> bool:
        """For a title's word tagged as a verb, which the text uses in the same compound."""
        written, words = self._tokens.words, self._words
        stems = [words.stems[each] for each in (written[at - 1], written[at], written[at + 1])]
        return self._may_be_noun(written[at]) and any(
            pair in self._compounds for pair in pairwise(stems)
        )

    @cached_property
    def _stems(self) -> list[str]:
        return list(map(self._words.stems.__getitem__, self._tokens.words))

    @cached_property
    def _pairs(self) -> Counter[tuple[str, str]]:
        return Counter(pairwise(self._stems))

    @cached_property
    def _compounds(self) -> set[tuple[str, str]]:
        """The pairs of words that are tagged as two nouns somewhere."""
        found = (each.start() for each in re.finditer(b"[Nn](?=N)", self._letters))
        return {(self._stems[at], self._stems[at + 1]) for at in found}
