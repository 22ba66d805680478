"""A text's sentences, and the hashes by which the repeated ones are known."""

import re
from collections.abc import Sequence, Set
from hashlib import blake2b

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
    """A passage's sentences and menu items, each with the mark and the space that end it."""
    parts = _BETWEEN.split(passage)
    return list(map(str.__add__, parts[::2], [*parts[1::2], ""]))


def form_of(sentence: str) -> str:
    """A sentence's first words, without case, punctuation, numbers or dates."""
    start = sentence.removesuffix(" · ").removesuffix(" » ")[: 2 * _LONGEST]
    words = start.lower().encode(errors="replace").translate(_SPACED).decode().split()
    if not _DATE_WORDS.isdisjoint(words):
        words = [word for word in words if word not in _DATE_WORDS]
    return " ".join(words)[:_LONGEST]


def hash_of(form: str) -> str:
    """What is stored for a sentence's form, since not all who read a profile may read the text."""
    return blake2b(form.encode(errors="replace"), digest_size=8).hexdigest()


def without_boilerplate(passages: Sequence[str], hashes: Set[str]) -> tuple[list[str], list[str]]:
    """The passages less the sentences that have these hashes, and those sentences."""
    kept: list[str] = []
    left_out: list[str] = []
    for passage in passages:
        content: list[str] = []
        for sentence in sentences(passage):
            (left_out if hash_of(form_of(sentence)) in hashes else content).append(sentence)
        if rest := "".join(content).strip():
            kept.append(rest)
    return kept, left_out
