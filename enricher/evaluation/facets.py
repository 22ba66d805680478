"""How good a collection's tags are as facets."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from enricher.results import Keyphrase

TOP_FACETS = 50
# A key in a title is expected among the tags if the text uses it this often.
_LEAST_USES = 3
# A key counts as shared if this many documents are tagged with it.
_LEAST_TAGGED = 3
_WORD = re.compile(r"\w+(?:[-.&]\w+)*")


class TaggedDocument(NamedTuple):
    """A document's values, of which the first is its title, and its tags."""

    values: Sequence[str]
    tags: Sequence[Keyphrase]


class Facets(NamedTuple):
    """Three measures in percent, and the `top` facets with their counts.

    `shared` is the share of tags that another document has too, and `reach` the share of documents
    that have one of the top facets. `found` looks at the shared keys that stand in a document's
    title and three times in its text, and is the share of those that it is tagged with.
    """

    shared: float
    reach: float
    found: float
    top: list[tuple[str, int]]


def measure_facets(documents: Sequence[TaggedDocument]) -> Facets:
    counts = Counter(tag.key for each in documents for tag in each.tags)
    labels = {tag.key: tag.label for each in documents for tag in each.tags}
    top = sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:TOP_FACETS]
    shared_keys = {key for key, count in counts.items() if count >= _LEAST_TAGGED}
    top_keys = {key for key, _ in top}
    is_tagged = [_has(each, key) for each in documents for key in _title_keys(each, shared_keys)]
    return Facets(
        100 * sum(n for n in counts.values() if n > 1) / max(counts.total(), 1),
        100
        * sum(not top_keys.isdisjoint(tag.key for tag in each.tags) for each in documents)
        / max(len(documents), 1),
        100 * sum(is_tagged) / max(len(is_tagged), 1),
        [(labels[key], count) for key, count in top],
    )


def _title_keys(document: TaggedDocument, shared_keys: set[str]) -> list[str]:
    """Returns the longest shared keys that stand in the title and are repeated in the text."""
    if len(document.values) < 2:
        return []
    title, text = (
        _WORD.findall(each.lower()) for each in (document.values[0], " ".join(document.values[1:]))
    )
    runs = {" ".join(title[at : at + size]) for size in (1, 2, 3) for at in range(len(title))}
    spaced = f" {'  '.join(text)} "
    repeated = [
        key
        for key in runs & shared_keys
        if spaced.count(f" {key.replace(' ', '  ')} ") >= _LEAST_USES
    ]
    return [
        key
        for key in repeated
        if not any(f" {key} " in f" {other} " != f" {key} " for other in repeated)
    ]


def _has(document: TaggedDocument, wanted: str) -> bool:
    """Whether it is tagged with the key, or with a long form or full name that absorbed it."""
    return any(
        wanted in (key, phrase.lower()) or (phrase.istitle() and key.endswith(f" {wanted}"))
        for key, phrase in ((tag.key, tag.phrase) for tag in document.tags)
    )
