"""Static word vectors, from a table of word pieces that ships with a language's tagger."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from enricher.arrays import Floats
from enricher.text.memo import Memo
from enricher.text.models import SHIPPED_MODELS

# Marks a piece that goes on from another.
INNER = "##"
_LONGEST_PIECE = 18


class WordVectors:
    """Lower-case pieces, commonest first, and a row of small integers for each.

    The first piece is empty: its row of zeros stands for a word with no known piece.
    """

    def __init__(self, pieces: Sequence[str], table: NDArray[np.int8]) -> None:
        self.table = table
        self.ranks = {piece: row for row, piece in enumerate(pieces) if piece[:2] != INNER}
        self._inner = {piece[2:]: row for row, piece in enumerate(pieces) if piece[:2] == INNER}
        # The tagger and the scorer ask for a new word's pieces one after the other.
        self.pieces = Memo(self._pieces, 10_000)

    def _pieces(self, word: str) -> list[int]:
        """Returns the rows that spell a lower-case word, each as long as can be."""
        if word in self.ranks:
            return [self.ranks[word]]
        rows, start, known = [], 0, self.ranks
        while start < len(word):
            end = min(len(word), start + _LONGEST_PIECE)
            while end > start and word[start:end] not in known:
                end -= 1
            if end > start:
                rows.append(known[word[start:end]])
            start, known = max(end, start + 1), self._inner if end > start else self.ranks
        return rows or [0]

    def means(self, spellings: Sequence[Sequence[int]]) -> Floats:
        """Returns the mean of each word's rows, in whole numbers."""
        sizes = np.fromiter(map(len, spellings), np.intp, len(spellings))
        rows, firsts = np.fromiter(chain.from_iterable(spellings), np.intp), sizes.cumsum() - sizes
        sums: Floats = self.table[rows[firsts]].astype(np.float32)
        for place in range(1, sizes.max(initial=0)):
            longer = (sizes > place).nonzero()[0]
            sums[longer] += self.table[rows[firsts[longer] + place]]
        sums /= sizes.astype(np.float32)[:, None]
        return np.rint(sums, out=sums)


@cache
def read_vectors(folder: Path) -> WordVectors:
    with np.load(folder / "vectors.npz") as stored:
        return WordVectors(stored["pieces"].tobytes().decode().split("\n"), stored["table"])


def shipped_vectors(language: str) -> WordVectors | None:
    """Returns the vectors that ship for a language, if any do. They serve any of its models."""
    folder = SHIPPED_MODELS / language
    return read_vectors(folder) if folder.is_dir() else None
