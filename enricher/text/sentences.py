"""Splits passages into sentences, and leaves out those that were learnt as boilerplate."""

import re
from collections.abc import Sequence, Set

from enricher.learnt import sentence_hash

# A sentence is known by at most this many characters of its start.
_LONGEST = 200
_BETWEEN = re.compile(r"([.!?] (?=[^a-z])| [|·»>] )")
_DATE_WORDS = frozenset(
    """jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july
    august september october november december mon tue wed thu fri sat sun monday tuesday wednesday
    thursday friday saturday sunday janvier février mars avril mai juin juillet août septembre
    octobre novembre décembre lundi mardi mercredi jeudi vendredi samedi dimanche am pm st nd rd th
    er""".split()  # noqa: SIM905
)
_NO_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_SPACED = bytes.maketrans(_NO_LETTERS, b" " * len(_NO_LETTERS))


def sentences(passage: str) -> list[str]:
    """Returns a passage's sentences and menu items, each with the mark and space that end it."""
    parts = _BETWEEN.split(passage)
    return list(map(str.__add__, parts[::2], [*parts[1::2], ""]))


def form_of(sentence: str) -> str:
    """Returns the form in which sentences are compared: no case, punctuation, numbers or dates."""
    start = sentence.removesuffix(" · ").removesuffix(" » ")[: 2 * _LONGEST]
    words = start.lower().encode(errors="replace").translate(_SPACED).decode().split()
    if not _DATE_WORDS.isdisjoint(words):
        words = [word for word in words if word not in _DATE_WORDS]
    return " ".join(words)[:_LONGEST]


def without_boilerplate(passages: Sequence[str], hashes: Set[str]) -> tuple[list[str], list[str]]:
    """Returns the passages less the sentences that have these hashes, and those sentences."""
    kept: list[str] = []
    left_out: list[str] = []
    for passage in passages:
        content: list[str] = []
        for sentence in sentences(passage):
            (left_out if sentence_hash(form_of(sentence)) in hashes else content).append(sentence)
        if rest := "".join(content).strip():
            kept.append(rest)
    return kept, left_out
