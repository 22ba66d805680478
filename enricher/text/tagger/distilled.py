"""Our own tagger: parts of speech and names, from a small network that runs in numpy.

All its values are whole numbers, or those over a power of two, and no sum outgrows a float's 24
bits. So no product is ever rounded, and no other text and no processor can change a tag.
"""

from collections.abc import Mapping, Sequence
from itertools import chain, islice, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from enricher.arrays import Codes, Flags, Floats, Indices
from enricher.text.tagger.model import TaggerOutput
from enricher.text.tagger.word_features import WordReader
from enricher.text.tokens import BOUNDARY, Pos, Token

# Each layer reads a token, and the two at this distance from it. The first distance must be 1.
DISTANCES = (1, 1, 2, 4)
# So a token's tag depends on this many tokens to either side.
CONTEXT = sum(DISTANCES)
# The most that a layer passes on, and what 1.0 was in training.
LARGEST, UNIT = 127, 16
CACHED_WORDS = 60_000
# The tokens that go through the layers together, which keeps their rows in the processor's cache.
_BLOCK = 768


class Layer(NamedTuple):
    """A linear layer. It is stored as whole numbers, with a power of two for each column."""

    weights: Floats
    bias: Floats

    @classmethod
    def read(cls, stored: Mapping[str, Any], name: str) -> "Layer":
        step = np.exp2(stored[f"{name}.exponents"].astype(np.float32))
        weights, bias = (stored[f"{name}.{part}"].astype(np.float32) for part in cls._fields)
        return cls(weights * step, bias * step)

    def __call__(self, rows: Floats) -> Floats:
        sums: Floats = rows @ self.weights
        sums += self.bias
        return sums


def _bounded(sums: Floats, least: int) -> Floats:
    """Returns the sums as whole numbers from `least` to `LARGEST`. It works in place."""
    sums.clip(np.float32(least), np.float32(LARGEST), out=sums)
    return np.rint(sums, out=sums)


class DistilledTagger:
    """Tags documents, each made of passages that end with a line break."""

    def __init__(
        self, stored: Mapping[str, Any], reader: WordReader, capacity: int = CACHED_WORDS
    ) -> None:
        self._reader, self._hashed = reader, stored["hashed"]
        self._hidden, self._word, self._head = (
            Layer.read(stored, name) for name in ("hidden", "word", "head")
        )
        self._windows = [Layer.read(stored, f"window{n}") for n in range(len(DISTANCES))]
        # What each of the network's labels for a word stands for.
        self._pos, self._morphology = stored["pos"], stored["features"]
        # The cache of words' vectors: each word's slot is its row.
        self._slots: dict[str, int] = {}
        self._vectors = np.zeros((max(capacity, 4 * _BLOCK), len(self._word.bias)), np.int8)

    def __call__(self, documents: Sequence[Sequence[Token]]) -> list[TaggerOutput]:
        gap = [BOUNDARY] * CONTEXT  # No document may see another.
        tokens = chain(gap, *(part for document in documents for part in (document, gap)))
        words = list(map(itemgetter(0), tokens))
        step = len(self._vectors) // 4
        firsts = range(0, len(words) - 2 * CONTEXT, step)
        parts = [self._labels(words[at : at + step + 2 * CONTEXT]) for at in firsts or [0]]
        labels, name_labels, breaks = map(np.concatenate, zip(*parts, strict=True))
        pos, morphology = self._pos[labels], self._morphology[labels]
        pos[pos == Pos.SPACE], name_labels[breaks] = Pos.PUNCT, 0
        pos[breaks] = Pos.SPACE
        starts = np.cumsum([0, *(len(document) + CONTEXT for document in documents)]).tolist()
        spans = (slice(start, end - CONTEXT) for start, end in pairwise(starts))
        return [
            TaggerOutput(pos[span], morphology[span], None, name_labels[span]) for span in spans
        ]

    def _labels(self, words: Sequence[str]) -> tuple[Indices, Codes, Flags]:
        """Returns each word's label, its name label, and whether it is a line break.

        `CONTEXT` words at either end are only read, and get no labels.
        """
        slots = self._slots_of(words)
        distinct, numbers = np.unique(slots, return_inverse=True)
        vectors = self._vectors[distinct].astype(np.float32)
        # The first layer reads words out of context, so each is multiplied once for each side.
        first, *windows = self._windows
        as_left, as_middle, as_right = vectors @ first.weights.reshape(3, -1, len(first.bias))
        as_middle += first.bias
        count, label_count = max(len(words) - 2 * CONTEXT, 0), len(self._pos)
        labels, name_labels = np.empty(count, np.intp), np.empty(count, np.uint8)
        for start in range(0, count, _BLOCK):
            block = slice(start, start + _BLOCK)
            some = numbers[start : block.stop + 2 * CONTEXT]
            rows = as_left.take(some[:-2], axis=0)
            rows += as_middle.take(some[1:-1], axis=0)
            rows += as_right.take(some[2:], axis=0)
            rows = _bounded(rows, 0)
            rows += vectors.take(some[1:-1], axis=0)
            for distance, window in zip(DISTANCES[1:], windows, strict=True):
                left, middle = rows[: -2 * distance], rows[distance:-distance]
                seen = np.concatenate([left, middle, rows[2 * distance :]], axis=1)
                rows = _bounded(window(seen), 0)
                rows += middle
            scores = self._head(rows)
            labels[block] = scores[:, :label_count].argmax(axis=1)
            name_labels[block] = scores[:, label_count:].argmax(axis=1)
        return labels, name_labels, slots[CONTEXT:-CONTEXT] == self._slots.get("\n", -1)

    def _slots_of(self, words: Sequence[str]) -> Indices:
        """Returns each word's row in the cache, which it fills with the new words' vectors."""
        distinct = set(words)
        if len(self._slots) + len(distinct) > len(self._vectors):
            self._slots = {}
        slots = self._slots
        unseen = iter(distinct.difference(slots))
        while new := list(islice(unseen, _BLOCK)):
            hashes, meanings = self._reader(new)
            forms = self._hashed[hashes.T].sum(axis=0, dtype=np.int16)
            hidden = _bounded(self._hidden(np.concatenate([meanings, forms], axis=1)), 0)
            places = range(len(slots), len(slots) + len(new))
            self._vectors[places.start : places.stop] = _bounded(self._word(hidden), -LARGEST)
            slots.update(zip(new, places, strict=True))
        return np.fromiter(map(slots.__getitem__, words), np.intp, len(words))
