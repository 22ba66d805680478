"""Ties an acronym to its long form, as "support vector machine (SVM)" does."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_ACRONYM = re.compile(r"[A-Z][A-Za-z\d&-]{0,7}[A-Z\d]s?")


def find_acronyms(words: Sequence[str], occurrences: NDArray[np.intp]) -> dict[int, int]:
    """Each acronym's long form. `occurrences` has three rows: starts, ends and phrases."""
    if "(" not in words:
        return {}
    ending: dict[int, list[tuple[int, int]]] = {}
    bracketed = []
    for start, end, phrase in zip(*occurrences.tolist(), strict=True):
        if words[end] == "(":
            ending.setdefault(end, []).append((start, phrase))
        elif words[end] == ")" and end - start == 1 and words[start - 1] == "(":
            bracketed.append((start, phrase))
    found: dict[int, int] = {}
    for at, acronym in bracketed:
        if _ACRONYM.fullmatch(words[at]):
            for start, phrase in sorted(ending.get(at - 1, ()), reverse=True):
                if phrase != acronym and _abbreviates(words[at], " ".join(words[start : at - 1])):
                    found.setdefault(acronym, phrase)
    return found


def _abbreviates(acronym: str, phrase: str) -> bool:
    """The phrase begins with the acronym's first letter, and has the others in order."""
    initials, rest = acronym.removesuffix("s").lower(), iter(phrase.lower())
    return initials[0] == phrase[0].lower() and all(letter in rest for letter in initials)
