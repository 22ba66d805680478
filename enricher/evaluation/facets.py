"""How good a collection's tags are as facets."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from enricher.results import Keyphrase

TOP_FACETS = 50
_LEAST_USES = 3
# A subject is a key that this many documents have.
_LEAST_TAGGED = 3
_WORD = re.compile(r"\w+(?:[-.&]\w+)*")


class Tagged(NamedTuple):
    """A document's values, of which the first is its title, and its tags."""

    values: Sequence[str]
    tags: Sequence[Keyphrase]


class Facets(NamedTuple):
    """In percent: tags that another document has, and documents that the top facets reach.

    `found` is of the subjects that stand in a document's title, and three times in its text: the
    share that it is tagged with.
    """

    shared: float
    reach: float
    found: float
    top: list[tuple[str, int]]


def measure_facets(documents: Sequence[Tagged]) -> Facets:
    counts = Counter(tag.key for each in documents for tag in each.tags)
    labels = {tag.key: tag.label for each in documents for tag in each.tags}
    top = sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:TOP_FACETS]
    subjects = {key for key, count in counts.items() if count >= _LEAST_TAGGED}
    best = {key for key, _ in top}
    plain = [_has(each, key) for each in documents for key in _plain_subjects(each, subjects)]
    return Facets(
        100 * sum(n for n in counts.values() if n > 1) / max(counts.total(), 1),
        100
        * sum(not best.isdisjoint(tag.key for tag in each.tags) for each in documents)
        / max(len(documents), 1),
        100 * sum(plain) / max(len(plain), 1),
        [(labels[key], count) for key, count in top],
    )


def _plain_subjects(document: Tagged, subjects: set[str]) -> list[str]:
    if len(document.values) < 2:
        return []
    title, text = (
        _WORD.findall(each.lower()) for each in (document.values[0], " ".join(document.values[1:]))
    )
    runs = {" ".join(title[at : at + size]) for size in (1, 2, 3) for at in range(len(title))}
    spaced = f" {'  '.join(text)} "
    found = [
        key for key in runs & subjects if spaced.count(f" {key.replace(' ', '  ')} ") >= _LEAST_USES
    ]
    return [
        key for key in found if not any(f" {key} " in f" {other} " != f" {key} " for other in found)
    ]


def _has(document: Tagged, subject: str) -> bool:
    """Whether it has the key, or the long form or full name that it was merged into."""
    return any(
        subject in (key, phrase.lower()) or (phrase.istitle() and key.endswith(f" {subject}"))
        for key, phrase in ((tag.key, tag.phrase) for tag in document.tags)
    )
