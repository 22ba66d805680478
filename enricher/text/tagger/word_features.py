"""What our own tagger reads of a word out of context: hashes of its form, and its meaning."""

import re
import string
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from enricher.arrays import Floats, Indices
from enricher.text.dictionary import Dictionary
from enricher.text.memo import Memo
from enricher.text.vectors import WordVectors

HASHED_ROWS = 2**15
_OUTLINE = bytes.maketrans(
    (string.ascii_letters + string.digits).encode() + bytes(range(128, 256)),
    b"x" * 26 + b"X" * 26 + b"0" * 10 + b"x" * 128,
)
_REPEATS = re.compile(rb"(x)x+|(XXX)X+|(0000)0+")


class WordReader:
    """Gives each word a row of hashes, the word's own first, and a static vector."""

    def __init__(self, dictionary: Dictionary, vectors: WordVectors) -> None:
        self._vectors = vectors
        self._listings = dictionary.listings
        self._shapes: Memo[bytes, int] = Memo(lambda o: crc32(_REPEATS.sub(rb"\1\2\3", o), 6), 5000)

    def __call__(self, words: Sequence[str]) -> tuple[Indices, Floats]:
        hashes: list[int] = []
        spellings = []
        for word in words:
            lower = word.lower()
            head = lower.rpartition("-")[2] or lower
            pieces, form = self._vectors.pieces[head], lower.encode()
            spellings.append(pieces)
            hashes += (
                crc32(form),
                crc32(form[:3], 1),
                crc32(form[-1:], 2),
                crc32(form[-2:], 3),
                crc32(form[-3:], 4),
                crc32(form[-5:], 5),
                self._shapes[word.encode().translate(_OUTLINE)],
                crc32(self._listings(head), 7 + min(len(pieces), 3)),
            )
        rows = np.array(hashes).reshape(len(words), -1) % HASHED_ROWS
        return rows, self._vectors.means(spellings)
