"""Gives themes their ids, which links and saved searches hold, and so must outlast learning."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from enricher.arrays import Indices
from enricher.languages.grammar import grammar_for
from enricher.learning.slugs import new_id
from enricher.learning.themes.labels import Label
from enricher.subjects.themes.centres import NO_THEME

# A theme goes on as another only if this share of the documents of either is in both. Below a half,
# as a theme that is split three ways should still go on. Set by hand.
_LEAST_SHARED = 0.4


class Found(NamedTuple):
    """A theme of `size` documents, which has this `number` among those of its language."""

    language: str
    number: int
    size: int
    # The labels that fit it, the best first.
    labels: tuple[Label, ...]
    # The id of the earlier theme that it goes on from.
    inherited: str | None


class Name(NamedTuple):
    """What a theme is known by."""

    id: str
    label: str


def named(themes: Sequence[Found], earlier_labels: Mapping[str, str]) -> dict[Found, Name]:
    """Returns each theme's id and label, the largest first. No two have the same of either.

    A theme keeps its earlier label while that fits. One for which no label is left is left out.
    """
    themes = sorted(themes, key=lambda theme: -theme.size)
    ids = {theme.inherited for theme in themes}
    chosen: dict[Found, str] = {}
    taken: set[frozenset[str]] = set()
    taken_keys: set[frozenset[str]] = set()
    proposed = [(theme, label) for theme in themes for label in theme.labels]
    kept = [
        (theme, label)
        for theme, label in proposed
        if theme.inherited and _written(theme, label) == earlier_labels[theme.inherited]
    ]
    for theme, label in kept + proposed:
        words = _words(" ".join(label))
        # The last key is there to tell the theme from others, so it must not be another's.
        is_borrowed = _words(label[-1]) in taken_keys
        if theme not in chosen and words not in taken and not is_borrowed:
            chosen[theme] = _written(theme, label)
            taken.add(words)
            taken_keys.update(map(_words, label))
    names = {}
    for theme in filter(chosen.__contains__, themes):
        keys = chosen[theme].replace(f" {grammar_for(theme.language).conjunction} ", " ")
        id = theme.inherited or new_id(keys, ids, "theme")
        names[theme] = Name(id, chosen[theme])
        ids.add(id)
    return names


def _written(theme: Found, label: Label) -> str:
    return f" {grammar_for(theme.language).conjunction} ".join(label)


def _words(text: str) -> frozenset[str]:
    """Returns what labels are compared by. "Top-up and fees" would pass for "fees and top up"."""
    return frozenset(text.casefold().replace("-", " ").split())


def heirs(earlier: Indices, now: Indices) -> dict[int, int]:
    """Returns, for each theme that goes on from an earlier one, the number of that one.

    Both arrays give the same documents' themes. Of a theme that was split, the largest part goes
    on, and of themes that were joined, the largest.
    """
    shared = np.zeros((earlier.max() + 2, now.max() + 2))
    np.add.at(shared, (earlier, now), 1)  # `NO_THEME` is counted in the last row and column.
    smaller = np.minimum(shared.sum(axis=1, keepdims=True), shared.sum(axis=0))
    shared[shared < _LEAST_SHARED * smaller] = 0
    shared[NO_THEME] = shared[:, NO_THEME] = 0
    found = {}
    while shared.any():
        before, after = np.unravel_index(shared.argmax(), shared.shape)
        found[int(after)] = int(before)
        shared[before] = shared[:, after] = 0
    return found
