"""The acronyms that a document defines."""

import re

import numpy as np

from enricher.extraction.candidates.phrases import Phrases

is_acronym = re.compile(r"[A-Z][A-Za-z\d&-]{0,7}[A-Z\d]s?").fullmatch


def defined_acronyms(phrases: Phrases) -> dict[int, int]:
    """Ties acronyms to long forms, as in "support vector machine (SVM)"."""
    tokens, starts, ends = phrases.batch.tokens, phrases.starts, phrases.ends
    words, is_mark = tokens.words, phrases.batch.entries["traits"][:, 0] == 1
    ending: dict[int, list[tuple[int, int]]] = {}
    bracketed = []
    # Both stand next to a bracket that has a capital and another bracket after it.
    opens = is_mark & np.roll(phrases.batch.has("capital"), -1) & np.roll(is_mark, -2)
    own = opens[ends] | opens[starts - 1]
    for start, end, phrase in zip(
        *np.array([starts, ends, phrases.owners])[:, own].tolist(), strict=True
    ):
        if words[end] == "(":
            ending.setdefault(end, []).append((start, phrase))
        elif words[end] == ")" and end - start == 1 and words[start - 1] == "(":
            bracketed.append((start, phrase))
    found: dict[int, int] = {}
    for at, acronym in bracketed:
        if is_acronym(words[at]):
            for start, phrase in sorted(ending.get(at - 1, ()), reverse=True):
                if phrase != acronym and _abbreviates(words[at], " ".join(words[start : at - 1])):
                    found.setdefault(acronym, phrase)
    return found


def _abbreviates(acronym: str, phrase: str) -> bool:
    """Whether the phrase begins with the acronym's first letter, and has the rest in order."""
    initials, rest = acronym.removesuffix("s").lower(), iter(phrase.lower())
    return initials[0] == phrase[0].lower() and all(letter in rest for letter in initials)
