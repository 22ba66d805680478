"""Keeps units of measure out of phrases: "a 500 Wh battery" is about a battery."""

import re
from functools import cache

from enricher.arrays import Codes
from enricher.extraction.candidates.letters import OUTSIDE
from enricher.keys.group import DocumentGroup
from enricher.languages.conventions import in_language
from enricher.text.memo import Memo

# Over one mark for each token: "9" is a number, "u" a unit, "r" a rate such as "mg/kg", "m" a
# number joined to its unit, "ot" is "°C", and "/" and "-" are themselves.
_MEASURE = re.compile(rb"9ot|9-?[ur]{1,2}(?:/[u.])*|r|m(?:/[u.])*")
_AMOUNT = re.compile(r"[\d½¼¾][\d.,/x×-]*+")


def leave_out_units(classes: Codes, group: DocumentGroup) -> None:
    """Leaves out each number with its unit, and a rate even where it has no number."""
    marks = bytes(map(_marks(group.language).__getitem__, group.tokens.words))
    for measure in _MEASURE.finditer(marks):
        classes[measure.start() : measure.end()] = OUTSIDE


@cache
def _marks(language: str) -> Memo[str, int]:
    units = in_language("units", language)

    def mark(word: str) -> int:
        if word.isalpha() and len(word) > 1 and word not in units:
            return ord(".")
        amount = _AMOUNT.match(word)
        unit, slash, per = word[amount.end() if amount else 0 :].partition("/")
        if amount:
            return ord("9" if not unit else "m" if unit in units else ".")
        if unit in units:
            return ord("r" if slash and (per.islower() or per in units) else "." if slash else "u")
        return ord({"/": "/", "-": "-", "°": "o", "C": "t", "F": "t"}.get(word, "."))

    return Memo(mark)
