"""What extraction knows about a word out of context: its kind, traits, stem and singular."""

import re
import struct
from collections.abc import Sequence
from enum import IntEnum, auto

import numpy as np
import Stemmer
from numpy.typing import NDArray

from enricher.languages.grammar import Grammar
from enricher.text.memo import Memo
from enricher.text.tokens import Dictionary
from enricher.text.vectors import WordVectors

MAX_WORD = 48
TRAITS = (
    "letters", "commonness", "capital", "technical", "hyphen", "plural", "unlisted", "also_verb",
    "also_adjective", "vague", "general",
)  # fmt: skip
_RARE = 50_000
_COMMONNESS = (
    (np.rint(4 * np.log2(_RARE / (np.arange(_RARE + 1) + 50) + 1)) - 4).astype("u1").tobytes()
)
# `changes`: whether a key may spell it otherwise than in lower case. `pieces`: its vector's rows.
_ENTRY = np.dtype(
    [("kind", "u1"), ("changes", "?"), ("traits", "u1", len(TRAITS)), ("pieces", "u2", 3)]
)
_PACKED = struct.Struct(f"=B?{len(TRAITS)}B3H")


class WordKind(IntEnum):
    """A word's kind, which with its part of speech decides its token class."""

    PLAIN = auto()
    CAPITALISED = auto()
    COMPOUND = auto()
    TECHNICAL = auto()
    SINGLE = auto()
    ROLE = auto()
    BODY = auto()
    LINK = auto()
    NAME_LINK = auto()
    TITLE = auto()
    AMPERSAND = auto()
    POSSESSIVE = auto()
    NUMBER = auto()
    STOP = auto()
    CAPITAL_STOP = auto()
    BARRED = 0


_PLAIN, _TECHNICAL_KIND = WordKind.PLAIN.value, WordKind.TECHNICAL.value
_WORD = re.compile(
    r"\.?\w(?:[\w.&/'*+#-]|[^\x00-\u02ff\u2000-\u2bff\u3000-\u303f\ufe00-\U0001ffff])*"
)
_LETTER = re.compile(r"[^\W\d_]")
_MEASURE = re.compile(r"[\d.,/-]+(?:st|nd|rd|th|s|m|bn|k|p|km|kg|cm|mm|[ap]m|e|er|re|ème|h\d*|x)")
# As in "mothers-in-law" and "arcs-en-ciel", where the first part takes the plural.
_INNER_LINKS = ("in", "of", "de", "en", "à")
_NUMBER = re.compile(r"\d{1,4}(?:\.\d\d?)?")
_IDENTIFIER = re.compile(r"(?:\d++[A-Za-z]++){4}")
_AGE = re.compile(r".*-years?-olds?")
_TECHNICAL = re.compile(
    r"[^\W\d_].*[\d+#*]|\.\w+|[^\W\d_]\w+\.[a-z]{2,3}|[A-Z\d]+(?:[&/][A-Z\d]+)+|[A-Z]{2,}s?|\d[A-Z]"
    r"|[A-Za-z][a-z]*[a-z][A-Z]\w*"
)


class Lexicon:
    """One language's words. Each look-up is cached, within a bound."""

    def __init__(
        self, grammar: Grammar, dictionary: Dictionary, vectors: WordVectors | None = None
    ) -> None:
        self.grammar, self.vectors = grammar, vectors
        self.links = grammar.links | grammar.name_links
        self._dictionary = dictionary
        self._ranks = dictionary.ranks or (vectors.ranks if vectors else {})
        self._plural_endings = tuple(plural for plural, _ in grammar.endings)
        self._degree_endings = tuple(ending for ending, _ in grammar.degrees)
        self.stop_words = dictionary.stop_words
        self._never = grammar.never or dictionary.stop_words
        self._special = {*self.links, *grammar.titles, *self._never}
        try:
            stem = Stemmer.Stemmer(grammar.stemmer, 0).stemWord
        except KeyError:
            stem = str
        self.stems: Memo[str, str] = Memo(lambda word: stem(self.spelling(word)))
        self.singulars: Memo[str, str] = Memo(self._singular)
        self._entries: Memo[str, bytes] = Memo(self._entry)

    def entries(self, words: Sequence[str]) -> NDArray[np.void]:
        """A record for each word: see `_ENTRY`."""
        return np.frombuffer(b"".join(map(self._entries.__getitem__, words)), _ENTRY)

    def spelling(self, word: str) -> str:
        """A word as a key spells it: in lower case, and in one way where writers have two."""
        word = word.lower()
        if "_" in word or "oe" in word or "œ" in word:
            for pattern, replacement in self.grammar.spellings:
                word = re.sub(pattern, replacement, word)
        return word

    def commonness(self, word: str) -> float:
        """How common a word is in the language, from 0 to 1."""
        rank = min(self._ranks.get(word.lower(), _RARE), _RARE)
        return float(_COMMONNESS[rank] / _COMMONNESS[0])

    def is_word(self, word: str) -> bool:
        return self._entries[word][0] not in (WordKind.BARRED, WordKind.NUMBER, WordKind.POSSESSIVE)

    def is_noun(self, word: str) -> bool:
        """Whether the dictionary lists any form of the word as a noun."""
        lower, dictionary = word.lower(), self._dictionary
        return self.singulars[lower] in dictionary.nouns or lower in dictionary.irregular

    def is_unlisted(self, word: str) -> bool:
        """Whether the model has a dictionary, and it lacks the word."""
        known, lower = self._dictionary.words, word.lower()
        return bool(known) and lower not in known and self.singulars[lower] not in known

    def is_counted(self, singular: str) -> bool:
        """Whether a capitalised word is a kind of thing or of person: "Oscar", "Canadian"."""
        grammar, dictionary = self.grammar, self._dictionary
        return singular in grammar.counted or (
            singular.endswith(grammar.counted_endings)
            and singular in dictionary.adjectives
            and singular in dictionary.nouns
        )

    def _is_graded(self, word: str) -> bool:
        """Whether a word can only be a comparative or a superlative."""
        if not word.endswith(self._degree_endings):
            return False
        lower, adjectives = word.lower(), self._dictionary.adjectives
        degrees = (each for each in self.grammar.degrees if lower.endswith(each[0]))
        plain = [lower.removesuffix(ending) + base for ending, base in degrees]
        plain += [each[:-1] for each in plain if each[-2:-1] == each[-1:]]
        is_graded = any(len(each) > 2 and each in adjectives for each in plain)
        return is_graded and word == lower and lower not in self._dictionary.nouns

    def _entry(self, word: str) -> bytes:
        lower, dictionary, grammar = word.lower(), self._dictionary, self.grammar
        singular, ranks = self.singulars[lower], self._ranks
        is_plain = word == lower and word.isalpha() and 1 < len(word) <= MAX_WORD
        kind = _PLAIN if is_plain and word not in self._special else self._kind(word, lower)
        is_vague = lower in grammar.vague or singular in grammar.vague or self._is_graded(word)
        pieces = self.vectors.pieces[lower] if self.vectors and kind else ()
        is_respelt = "." in word or self.spelling(word) != lower
        return _PACKED.pack(
            kind,
            singular != lower or is_respelt or (kind == _TECHNICAL_KIND and word[-1] == "s"),
            min(len(word), 16),
            _COMMONNESS[min(ranks.get(lower, _RARE), ranks.get(singular, _RARE))],
            word[0].isupper(),
            kind == _TECHNICAL_KIND,
            "-" in word,
            singular != lower,
            singular not in dictionary.words,
            singular in dictionary.verbs,
            singular in dictionary.adjectives,
            is_vague and not word.isupper(),
            singular in grammar.general,
            *(*pieces, 0, 0, 0)[:3],
        )

    def _kind(self, word: str, lower: str) -> WordKind:
        grammar = self.grammar
        acronym = len(word) > 1 and word.isupper() and word.isalpha()
        if lower in self.links and not acronym:
            return WordKind.LINK if lower in grammar.links else WordKind.NAME_LINK
        if lower in grammar.titles and not acronym:
            return WordKind.TITLE
        if word == "&":
            return WordKind.AMPERSAND
        if lower in grammar.possessives:
            return WordKind.POSSESSIVE
        if len(word) > MAX_WORD or not (word.isalpha() or _is_wordlike(word)):
            return WordKind.NUMBER if _NUMBER.fullmatch(word) else WordKind.BARRED
        if "-" in word and grammar.numbers.issuperset(lower.split("-")):
            return WordKind.BARRED
        if lower in self._never and not acronym:
            return WordKind.STOP if word == lower or "." in word else WordKind.CAPITAL_STOP
        if len(word.rstrip(".")) == 1 and word != word.swapcase():
            return WordKind.BARRED if word == lower else WordKind.SINGLE
        if (word != lower or not word.isalpha()) and _TECHNICAL.fullmatch(word):
            return WordKind.TECHNICAL
        if word == lower:
            return WordKind.COMPOUND if "-" in word else WordKind.PLAIN
        if lower in grammar.roles:
            return WordKind.ROLE
        return WordKind.BODY if lower in grammar.bodies else WordKind.CAPITALISED

    def _singular(self, word: str) -> str:
        """The singular of a lower-case word, which it may be already, by the endings."""
        grammar, dictionary = self.grammar, self._dictionary
        if word in grammar.invariable:
            return word
        if word in grammar.irregular:
            return grammar.irregular[word]
        listed = dictionary.irregular.get(word)
        if not (listed or word.endswith(self._plural_endings) or "-" in word):
            return word
        if listed == word or word.endswith("ss"):
            return word
        guesses = [
            word.removesuffix(plural) + singular
            for plural, singular in grammar.endings
            if word.endswith(plural) and len(word) > max(len(plural), 2)
        ]
        known = dictionary.words if grammar.adjectives_agree else dictionary.nouns
        if word in dictionary.nouns and word.endswith(("us", "is", "men")):
            return word
        for guess in guesses:
            if guess in known and len(guess) > 1:
                return guess
        # Where adjectives agree, the model's list also turns feminines into masculines.
        if listed and word not in known and (guesses or not grammar.adjectives_agree):
            return listed
        if "-" in word.strip("-"):
            return self._compound_singular(word)
        is_lemma = word in known and not word.endswith(grammar.sure_plurals)
        if not guesses or is_lemma or word.endswith(grammar.singular_endings):
            return word
        return guesses[0] if len(word) > 3 and word.isalpha() else word

    def _compound_singular(self, word: str) -> str:
        *modifiers, head = word.split("-")
        if len(modifiers) == 2 and modifiers[1] in _INNER_LINKS:
            return "-".join([self.singulars[modifiers[0]], modifiers[1], head])
        singular = self.singulars[head]
        if self.grammar.adjectives_agree and singular != head:
            modifiers = [self.singulars[part] if len(part) > 3 else part for part in modifiers]
        return "-".join([*modifiers, singular])


def _is_wordlike(word: str) -> bool:
    """Whether it is letters with digits or joining marks, but no measure like "5km", nor a hash."""
    return bool(
        _WORD.fullmatch(word)
        and _LETTER.search(word)
        and word[-1] not in "-'/"
        and not _MEASURE.fullmatch(word)
        and not _AGE.fullmatch(word)
        and not _IDENTIFIER.search(word)
    )
