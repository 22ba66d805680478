"""Boilerplate: the sentences and lines that many documents repeat, whatever their numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set

MOST_KEPT = 3000
_LEAST_DOCUMENTS, _LEAST_SHARE = 5, 0.02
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


def _form(sentence: str) -> str:
    """A sentence's first words, without case, punctuation, numbers or dates."""
    words = (
        sentence[: 2 * _LONGEST]
        .lower()
        .encode(errors="replace")
        .translate(_SPACED)
        .decode()
        .split()
    )
    if not _DATE_WORDS.isdisjoint(words):
        words = [word for word in words if word not in _DATE_WORDS]
    return " ".join(words)[:_LONGEST]


def without_boilerplate(passages: Sequence[str], boilerplate: Set[str]) -> list[str]:
    kept = []
    for passage in passages:
        parts = _BETWEEN.split(passage)
        if not boilerplate.isdisjoint(forms := list(map(_form, parts[::2]))):
            own = (at for at, form in enumerate(forms) if form not in boilerplate)
            passage = "".join(part for at in own for part in parts[2 * at : 2 * at + 2]).strip()
        if passage:
            kept.append(passage)
    return kept


def find_boilerplate(documents: Iterable[Sequence[str]]) -> set[str]:
    """The forms of the sentences that many documents share, although they are about other things.

    Copies of one story share sentences too. So a document speaks for a sentence only if it has text
    of its own, and unless most documents have the sentence, about as much as comes with it.
    """
    distinct = {
        frozenset(filter(None, (_form(s) for each in passages for s in _BETWEEN.split(each)[::2])))
        for passages in documents
    }
    counts = Counter(form for forms in distinct for form in forms)
    least = max(_LEAST_DOCUMENTS, _LEAST_SHARE * len(distinct))
    votes: Counter[str] = Counter()
    for forms in distinct:
        sizes: Counter[int] = Counter()
        for form in forms:
            sizes[counts[form]] += len(form)
        voted = {
            count for count in sizes if count >= least and _speaks(sizes, count, len(distinct))
        }
        votes.update(form for form in forms if counts[form] in voted)
    found = (form for form, n in votes.items() if n >= max(least, counts[form] / 4))
    return set(sorted(found, key=lambda form: (-counts[form], form))[:MOST_KEPT])


def _speaks(sizes: Counter[int], count: int, documents: int) -> bool:
    """`sizes` gives a document's characters, by the number of documents that have them."""
    own = sum(size for holders, size in sizes.items() if 2 * holders < count)
    shared = sum(size for holders, size in sizes.items() if count / 2 <= holders <= 1.5 * count)
    return own > (0 if 2 * count > documents else shared / 2)
