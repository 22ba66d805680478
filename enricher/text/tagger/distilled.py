"""Our own tagger: parts of speech and names, from a small network that runs in numpy.

All its values are whole numbers, or those over a power of two, and no sum outgrows a float's 24
bits. So no product is ever rounded, and neither the batch nor the processor can change a tag.
"""

from collections.abc import Mapping, Sequence
from itertools import chain, islice, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from enricher.arrays import Codes, Flags, Floats, Indices
from enricher.text.tagger.word_features import WordReader
from enricher.text.tokens import BOUNDARY, MAYBE_VERB, NameType, Pos, Tags, Token

# Each layer reads a token, and the two at this distance from it.
DISTANCES = (1, 1, 2, 4)
REACH = sum(DISTANCES)
# The most that a layer passes on, and what 1.0 was in training.
LARGEST, UNIT = 127, 16
CACHED_WORDS = 60_000
_BLOCK = 384
# A word may be a verb if its best label leads by less than this, in log odds.
_DOUBT = 3
_FORENAME = 2 * NameType.PERSON - 1


class Layer(NamedTuple):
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
    sums.clip(np.float32(least), np.float32(LARGEST), out=sums)
    return np.rint(sums, out=sums)


def _mend(names: Codes) -> None:
    """Gives each name one start and one type, its last word's, as each word was labelled alone."""
    (inside,) = names.nonzero()
    own = names[inside]
    follows = np.diff(inside, prepend=-2) == 1
    # A forename and a surname side by side are one person, not two.
    opens = ~follows | ((own % 2 == 1) & ~((own == _FORENAME) & (np.roll(own, 1) == _FORENAME)))
    types = (own[np.roll(opens, -1)] + 1) // 2
    names[inside] = 2 * types[opens.cumsum() - 1] - opens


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
        self._pos, self._features = stored["pos"], stored["features"]
        self._finite = int(np.argmax((self._pos == Pos.VERB) & (self._features == 0)))
        self._slots: dict[str, int] = {}
        self._vectors = np.zeros((max(capacity, 4 * _BLOCK), len(self._word.bias)), np.int8)

    def __call__(self, documents: Sequence[Sequence[Token]]) -> list[Tags]:
        gap = [BOUNDARY] * REACH  # No document may see another.
        tokens = chain(gap, *(part for each in documents for part in (each, gap)))
        words = list(map(itemgetter(0), tokens))
        step = len(self._vectors) // 4
        parts = [self._embedded(words[at : at + step]) for at in range(0, len(words), step)]
        labels, names, doubts = self._labels(np.concatenate(parts))
        pos, features = self._pos[labels], self._features[labels] | doubts * np.uint8(MAYBE_VERB)
        breaks = np.frombuffer(bytes(map("\n".__eq__, words[REACH:-REACH])), np.bool_)
        pos[pos == Pos.SPACE], names[breaks] = Pos.PUNCT, 0
        pos[breaks] = Pos.SPACE
        _mend(names)
        starts = np.cumsum([0, *(len(each) + REACH for each in documents)]).tolist()
        spans = (slice(start, end - REACH) for start, end in pairwise(starts))
        return [Tags(pos[own], features[own], None, names[own]) for own in spans]

    def _labels(self, vectors: Codes) -> tuple[Indices, Codes, Flags]:
        """Each word's label, place in a name and doubt, but for `REACH` words at either end."""
        count, kinds = len(vectors) - 2 * REACH, len(self._pos)
        labels, names = np.empty(max(count, 0), np.intp), np.empty(max(count, 0), np.uint8)
        doubts = np.empty(len(labels), np.bool_)
        for start in range(0, count, _BLOCK):
            rows = vectors[start : start + _BLOCK + 2 * REACH].astype(np.float32)
            for far, window in zip(DISTANCES, self._windows, strict=True):
                own = rows[far:-far]
                seen = np.concatenate([rows[: -2 * far], own, rows[2 * far :]], axis=1)
                rows = _bounded(window(seen), 0)
                rows += own
            scores = self._head(rows)
            best = labels[start : start + _BLOCK] = scores[:, :kinds].argmax(axis=1)
            lead = scores[np.arange(len(best)), best] - scores[:, self._finite]
            doubts[start : start + _BLOCK] = lead < _DOUBT * UNIT
            names[start : start + _BLOCK] = scores[:, kinds:].argmax(axis=1)
        return labels, names, doubts

    def _embedded(self, words: Sequence[str]) -> Any:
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
        return self._vectors[np.fromiter(map(slots.__getitem__, words), np.intp, len(words))]
