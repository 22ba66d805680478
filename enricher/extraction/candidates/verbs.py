"""Corrects an English tagger's commonest slip: taking a verb for a noun, or the reverse.

In "a search engine answers queries" every word could be a noun. Agreement and the lack of any other
verb settle it, and so does the document's own use of the same two words elsewhere.
"""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from enricher.extraction.lexicon.lexicon import Kind, Lexicon
from enricher.text.tokens import GERUND, PARTICIPLE, PLURAL, Codes, Pos, Tokens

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


def correct_verbs(classes: Codes, tokens: Tokens, lexicon: Lexicon) -> None:
    """Corrects the classes of verbs tagged as nouns, and the reverse, in place."""
    evidence = _Evidence(classes.tobytes(), tokens, lexicon)
    plural = tokens.features & PLURAL
    suspects = (classes[1:] == _N) & (classes[:-1] != _NOTHING) & (plural[1:] != plural[:-1])
    for at in (suspects.nonzero()[0] + 1).tolist():
        if (
            lexicon.verbal[tokens.words[at]]
            and classes[at - 1] != _NOTHING
            and evidence.is_verb(at)
        ):
            classes[at] = _NOTHING
    title = tokens.words.index("\n")
    verbs = (tokens.pos == Pos.VERB.value) & (classes == _NOTHING)
    for at in (verbs[:-1] & (tokens.pos[1:] == Pos.SPACE.value)).nonzero()[0].tolist():
        if evidence.ends_label(at):
            classes[at] = _N
    if title <= _LONGEST_CLAUSE:
        for at in verbs[:title].nonzero()[0].tolist():
            if evidence.is_compounded(at):
                classes[at] = _N


class _Evidence:
    """What one document shows about its doubtful nouns and verbs."""

    def __init__(self, classes: bytes, tokens: Tokens, lexicon: Lexicon) -> None:
        self._classes, self._tokens, self._lexicon = classes, tokens, lexicon

    def is_verb(self, at: int) -> bool:
        """Whether a tagged noun, whose number differs from the word's before it, is a verb."""
        written, classes, lexicon = self._tokens.words, self._classes, self._lexicon
        word, before, after = written[at], written[at - 1], written[at + 1]
        if classes[at - 1] not in b"NPnAG":
            return False
        is_inflected = lexicon.singulars[word] != word
        if not lexicon.is_noun(word):
            found = is_inflected or classes[at - 1] in _NOUNS
        elif after == "of" or not (classes[at - 1] in _NOUNS or lexicon.is_only_noun(before)):
            found = False
        elif is_inflected and after in _OPENS_OBJECT and classes[at - 1] in _NOUNS:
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
        written, classes, tokens = self._tokens.words, self._classes, self._tokens
        modifiers = _MODIFIERS.search(classes, max(at - 8, 0), at)
        start = modifiers.start() if modifiers else at
        goes_on = classes[at + 1] in b"ANPGnh" or tokens.pos.item(at + 1) in (Pos.ADV, Pos.ADJ)
        # "A web services architecture" may still be one phrase.
        before_singular = classes[at + 1] in _NOUNS and not tokens.features[at + 1] & PLURAL
        counted = self._lexicon.vague[written[start]] and classes[start] == _N
        if is_inflected and written[start - 1].lower() in _ONE and not counted:
            return not before_singular or (
                written[start - 2] in (",", *_CLAUSE_OPENERS) and self._lacks_verb(at, True)
            )
        if classes[at - 1] not in _NOUNS:
            return False
        start -= classes[start - 1] == ord("d")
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
                return distance > 0 and not before_singular and self._classes[at + 1] in b"NG"
            if pos in (Pos.PUNCT, Pos.SCONJ):
                return distance > 0
        return False

    def _may_be_noun(self, word: str) -> bool:
        lexicon = self._lexicon
        return lexicon.kinds[word] in (Kind.PLAIN, Kind.CAPITALISED) and lexicon.is_noun(word)

    def ends_label(self, at: int) -> bool:
        """Whether a passage's last word, tagged as a verb, ends a label like "Heat pumps"."""
        written, lexicon = self._tokens.words, self._lexicon
        word, start = written[at], at
        while start and written[start - 1] != "\n" and at - start < _LONGEST_BARE_TITLE:
            start -= 1
        return (
            0 < at - start < _LONGEST_BARE_TITLE
            and not self._classes[start:at].strip(b"ANPnh")
            and self._may_be_noun(word)
            and lexicon.singulars[word] != word
            and not lexicon.vague[word]
        )

    def is_compounded(self, at: int) -> bool:
        """Whether the text uses a title's word, tagged as a verb, in the same compound."""
        if not self._may_be_noun(self._tokens.words[at]):
            return False
        stems = self._stems
        return not self._compounds.isdisjoint(pairwise((stems[at - 1], stems[at], stems[at + 1])))

    @cached_property
    def _stems(self) -> list[str]:
        return list(map(self._lexicon.stems.__getitem__, self._tokens.words))

    @cached_property
    def _pairs(self) -> Counter[tuple[str, str]]:
        return Counter(pairwise(self._stems))

    @cached_property
    def _compounds(self) -> set[tuple[str, str]]:
        """The pairs of words that are tagged as two nouns somewhere."""
        found = (each.start() for each in re.finditer(b"[Nn](?=N)", self._classes))
        return {(self._stems[at], self._stems[at + 1]) for at in found}
