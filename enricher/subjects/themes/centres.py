"""One language's themes, as the middles of their documents' vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Floats, Indices
from enricher.subjects.themes.vectors import TermTable, apart_from

NO_THEME = -1
# How much an encoder counts beside the terms, and how much word vectors do where there is none.
# Each was chosen from a few on the labelled sets.
ENCODER_WEIGHT, _WORDS_WEIGHT = 0.7, 0.3


class Vectors(NamedTuple):
    """A row for each document, in three views. A view that is not to be had has no columns."""

    terms: csr_array
    words: Floats
    encoded: Floats


class Middles(NamedTuple):
    """In one dense view, the collection's `mean`, and the direction of each theme from there."""

    mean: Floats
    themes: Floats

    def cosines(self, rows: Floats) -> Floats:
        # A matrix product rounds by the number of rows, so a result would depend on its group.
        cosines: Floats = np.einsum("ij,kj->ik", apart_from(self.mean, rows), self.themes)
        return cosines


def view_weights(vectors: Vectors) -> tuple[float, float, float]:
    """Returns how much each view counts."""
    if vectors.encoded.shape[1]:
        return 1 - ENCODER_WEIGHT, 0, ENCODER_WEIGHT
    return (1 - _WORDS_WEIGHT, _WORDS_WEIGHT, 0) if vectors.words.shape[1] else (1, 0, 0)


@dataclass(frozen=True)
class Centres:
    """The themes of one language. A theme's number is its place in each of these."""

    table: TermTable
    # A row for each of the table's terms, and a column for each theme.
    terms: Floats
    words: Middles
    encoded: Middles
    # The evidence that a document needs to have a theme: without the encoder, and with it.
    floors: tuple[float, float] = (0, 0)

    def only(self, themes: Sequence[int]) -> "Centres":
        """Returns the centres of the themes with these numbers."""
        words, encoded = (Middles(mean, rows[themes]) for mean, rows in (self.words, self.encoded))
        return replace(self, terms=self.terms[:, themes], words=words, encoded=encoded)

    def likeness(self, vectors: Vectors) -> Floats:
        """Returns how like each document is to each theme, up to 1."""
        of_terms, of_words, of_encoded = view_weights(vectors)
        likeness: Floats = of_terms * (vectors.terms @ self.terms)
        if of_words:
            likeness += of_words * self.words.cosines(vectors.words)
        if of_encoded:
            likeness += of_encoded * self.encoded.cosines(vectors.encoded)
        return likeness

    def nearest(self, vectors: Vectors) -> tuple[Indices, Floats, Floats]:
        """Returns each document's likeliest theme, its likeness to it, and the evidence for it.

        With no encoder, only shared terms are evidence. By its word vectors, a text on any other
        matter is like the most general theme.
        """
        likeness = self.likeness(vectors)
        themes, best = likeness.argmax(axis=1), likeness.max(axis=1)
        if vectors.encoded.shape[1]:
            return themes, best, best
        return themes, best, (vectors.terms @ self.terms)[np.arange(len(themes)), themes]

    def choose(self, vectors: Vectors) -> tuple[Indices, Floats]:
        """Returns the number of each document's theme, or `NO_THEME`, and its likeness to it."""
        themes, likeness, evidence = self.nearest(vectors)
        is_fit = (evidence > self.floors[bool(vectors.encoded.shape[1])]) & (likeness > 0)
        return np.where(is_fit, themes, NO_THEME), likeness
