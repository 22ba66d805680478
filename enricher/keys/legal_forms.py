"""The rule for a company's legal form: "Corvane Ltd" and "Corvane GmbH & Co. KG" are Corvane."""

from collections.abc import Sequence
from functools import lru_cache

from enricher.languages.grammar import Grammar

# What may stand before a legal form, or between its words, in any language: "Co., Ltd.".
_FILLERS = frozenset(("", "&", "co", "cie", "de"))


@lru_cache(50_000)
def plain(word: str) -> str:
    """Returns a word as the grammar lists a legal form: "spa" for "S.p.A."."""
    return word.lower().replace(".", "").rstrip(",")


def is_filler(word: str) -> bool:
    """Whether a word may stand inside a legal form, though it is none by itself."""
    return plain(word) in _FILLERS


def words_before_legal_form(words: Sequence[str], grammar: Grammar) -> int:
    """Returns how many words a name has without its legal form. That is at least one."""
    size = len(words)
    while size > 1 and (is_filler(words[size - 1]) or _is_legal_form(words[size - 1], grammar)):
        size -= 1
    return size if any(_is_legal_form(word, grammar) for word in words[size:]) else len(words)


def _is_legal_form(word: str, grammar: Grammar) -> bool:
    # A hotel's "Spa" is a word, but "SpA" is not.
    return plain(word) in grammar.legal_forms and word != "Spa"


def without_legal_form(key: str, grammar: Grammar) -> str | None:
    """Returns "corvane" for "corvane, inc", and None for a key that ends in no legal form."""
    words = key.split()
    size = words_before_legal_form(words, grammar)
    return " ".join(words[:size]).rstrip(",") if size < len(words) else None
