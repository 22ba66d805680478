"""What extraction knows about a word out of context: its class, its stem and its singular."""

import re

import Stemmer

from enricher.extraction.grammar import Grammar
from enricher.text.memo import Memo
from enricher.text.tokens import Dictionary

MAX_WORD = 48

# Word classes. With the tagger's part of speech they decide a token's letter in a pattern.
(PLAIN, CAPITALISED, COMPOUND, TECHNICAL, LINK, NAME_LINK, STOP, CAPITAL_STOP, SINGLE, BARRED) = (
    range(10)
)
CLASSES = 10

_WORD = re.compile(
    r"\.?\w(?:[\w.&/'*+#-]|[^\x00-\u02ff\u2000-\u2bff\u3000-\u303f\ufe00-\U0001ffff])*"
)
_LETTER = re.compile(r"[^\W\d_]")
_MEASURE = re.compile(r"[\d.,/-]+(?:st|nd|rd|th|s|m|bn|k|p|km|kg|cm|mm|[ap]m|e|er|re|ème|h\d*|x)")
_AGE = re.compile(r".*-years?-olds?")
_TECHNICAL = re.compile(
    r"[^\W\d_].*[\d+#*]|\.\w+|[^\W\d_]\w+\.[a-z]{2,3}|[A-Z\d]+(?:[&/][A-Z\d]+)+|[A-Z]{2,}s?|\d[A-Z]"
    r"|[A-Za-z][a-z]*[a-z][A-Z]\w*"
)


class Words:
    """One language's words. Each look-up is cached, within a bound."""

    def __init__(self, grammar: Grammar, dictionary: Dictionary) -> None:
        self.grammar = grammar
        self._dictionary = dictionary
        self._never = grammar.never or dictionary.stop_words
        try:
            stem = Stemmer.Stemmer(grammar.stemmer, 0).stemWord
        except KeyError:
            stem = str
        self.classes: Memo[str, int] = Memo(self._class)
        self.stems: Memo[str, str] = Memo(lambda word: stem(word.lower()))
        self.singulars: Memo[str, str] = Memo(self._singular)

    def _class(self, word: str) -> int:
        lower = word.lower()
        grammar = self.grammar
        if lower in grammar.links:
            return LINK
        if lower in grammar.name_links:
            return NAME_LINK
        acronym = len(word) > 1 and word.isupper() and word.isalpha()
        if len(word) > MAX_WORD or (lower in grammar.titles and not (acronym and len(word) == 2)):
            return BARRED
        if not word.isalpha() and (
            not (_WORD.fullmatch(word) and _LETTER.search(word))
            or word[-1] in "-'/"
            or _MEASURE.fullmatch(word)
            or _AGE.fullmatch(lower)
        ):
            return BARRED
        if lower in self._never and not acronym:
            return STOP if word == lower else CAPITAL_STOP
        if len(word.rstrip(".")) == 1 and word != word.swapcase():
            return SINGLE if word != lower else BARRED
        if (word != lower or not word.isalpha()) and _TECHNICAL.fullmatch(word):
            return TECHNICAL
        if word != lower:
            return CAPITALISED
        return COMPOUND if "-" in word else PLAIN

    def _singular(self, word: str) -> str:
        """Of a lower-case word, by the grammar's endings. It may be singular already."""
        grammar, dictionary = self.grammar, self._dictionary
        if word in grammar.invariable:
            return word
        if word in grammar.irregular:
            return grammar.irregular[word]
        listed = dictionary.irregular.get(word)
        if listed == word or word.endswith("ss"):
            return word
        guesses = [
            word.removesuffix(plural) + singular
            for plural, singular in grammar.endings
            if word.endswith(plural) and len(word) > max(len(plural), 2)
        ]
        known = dictionary.words if grammar.adjectives_agree else dictionary.nouns
        if word in known and word.endswith(("us", "is", "men")):
            return word
        for guess in guesses:
            if guess in known and len(guess) > 1:
                return guess
        # Where adjectives agree, the model's list also turns feminines into masculines.
        if listed and word not in known and (guesses or not grammar.adjectives_agree):
            return listed
        if "-" in word.strip("-"):
            return self._compound_singular(word)
        if not guesses or word in known or word.endswith(grammar.singular_endings):
            return word
        return guesses[0] if len(word) > 3 and word.isalpha() else word

    def _compound_singular(self, word: str) -> str:
        *modifiers, head = word.split("-")
        singular = self.singulars[head]
        if self.grammar.adjectives_agree and singular != head:
            modifiers = [self.singulars[part] if len(part) > 3 else part for part in modifiers]
        return "-".join([*modifiers, singular])
