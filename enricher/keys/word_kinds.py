"""Sorts words into kinds by their looks and by the language's lists, whatever their context."""

import re
from collections.abc import Set
from enum import IntEnum, auto

from enricher.languages.grammar import Grammar
from enricher.text.tokens import LOCANTS

MAX_WORD = 48


class WordKind(IntEnum):
    """A word's kind. With its part of speech, this decides whether it can be in a phrase."""

    BARRED = 0  # A mark, a measure, a hash or a lone small letter: never in a phrase.
    PLAIN = auto()  # pump
    CAPITALISED = auto()  # Pump
    COMPOUND = auto()  # lithium-ion
    TECHNICAL = auto()  # GPU, C++, iPod, node.js
    SINGLE = auto()  # B
    ROLE = auto()  # Minister
    BODY = auto()  # University
    LINK = auto()  # à, in "pompe à chaleur"
    NAME_LINK = auto()  # of, in "Bank of England"
    TITLE = auto()  # Mr
    AMPERSAND = auto()
    POSSESSIVE = auto()  # 's
    NUMBER = auto()  # 11, 2.5
    STOP = auto()  # several
    CAPITAL_STOP = auto()  # New, which may begin a name


_WORD = re.compile(
    r"\.?\w(?:[\w.&/'*+#-]|[^\x00-\u02ff\u2000-\u2bff\u3000-\u303f\ufe00-\U0001ffff])*"
)
_CHEMICAL = re.compile(rf"{LOCANTS}(?=[^\W\d_]{{3}})")
_LETTER = re.compile(r"[^\W\d_]")
_MEASURE = re.compile(
    r"[\d.,/-]+(?:st|nd|rd|th|s|m|bn|k|p|km|kg|cm|mm|[ap]m|e|er|re|ème|bit|h\d*|x)"
)
_NUMBER = re.compile(r"\d{1,4}(?:\.\d\d?)?")
_IDENTIFIER = re.compile(r"(?:\d++[A-Za-z]++){4}")
_AGE = re.compile(r".*-years?-olds?")
_TECHNICAL = re.compile(
    r"""[^\W\d_].*[\d+#*]              # MP3, C++
      | \.\w+                          # .NET
      | [^\W\d_]\w+\.[a-z]{2,3}        # node.js
      | [A-Z\d]+(?:[&/][A-Z\d]+)+      # TCP/IP
      | [A-Z]{2,}s?                    # GPUs
      | \d[A-Z]                        # 5G
      | [A-Za-z][a-z]*[a-z][A-Z]\w*    # iPod
    """,
    re.VERBOSE,
)


def kind_of(word: str, grammar: Grammar, phrase_enders: Set[str]) -> WordKind:
    """Returns a word's kind. `phrase_enders` are the lower-case words that no phrase holds."""
    lower = word.lower()
    is_all_capitals = len(word) > 1 and word.isupper() and word.isalpha()
    if not is_all_capitals:
        if lower in grammar.links:
            return WordKind.LINK
        if lower in grammar.name_links:
            return WordKind.NAME_LINK
        if lower in grammar.titles:
            return WordKind.TITLE
    if word == "&":
        return WordKind.AMPERSAND
    if lower in grammar.possessives:
        return WordKind.POSSESSIVE
    if grammar.solid_compounds and len(word) > 2:
        word = word.removesuffix("-")  # `suspended.py` completes it.
    if len(word) > MAX_WORD or not (word.isalpha() or _is_wordlike(word)):
        return WordKind.NUMBER if _NUMBER.fullmatch(word) else WordKind.BARRED
    if "-" in word and grammar.numbers.issuperset(lower.split("-")):
        return WordKind.BARRED
    is_letter = len(word.rstrip(".")) == 1 and word != word.swapcase()
    if is_letter and word != lower:
        return WordKind.SINGLE
    if lower in phrase_enders and not is_all_capitals:
        return WordKind.STOP if word == lower or "." in word else WordKind.CAPITAL_STOP
    if is_letter:
        return WordKind.BARRED
    if _CHEMICAL.match(word):
        return WordKind.PLAIN
    if (word != lower or not word.isalpha()) and _TECHNICAL.fullmatch(word):
        return WordKind.TECHNICAL
    if word == lower:
        return WordKind.COMPOUND if "-" in word else WordKind.PLAIN
    if lower in grammar.roles:
        return WordKind.ROLE
    return WordKind.BODY if lower in grammar.bodies else WordKind.CAPITALISED


def _is_wordlike(word: str) -> bool:
    """Whether it is letters with digits or joining marks, but no measure like "5km", nor a hash."""
    return bool(
        _WORD.fullmatch(_CHEMICAL.sub("", word, 1) if "," in word else word)
        and _LETTER.search(word)
        and word[-1] not in "-'/"
        and not _MEASURE.fullmatch(word)
        and not _AGE.fullmatch(word)
        and not _IDENTIFIER.search(word)
    )
