"""Encodes the openings of short texts, which have too few words to be grouped by those alone."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

import numpy as np

from enricher.arrays import Floats
from enricher.subjects.encoders.folders import encoder_digest
from enricher.text.documents import CleanText

if TYPE_CHECKING:
    from enricher.subjects.encoders.running import Encoder

# An opening has at most this many word pieces. An encoder's time grows with their number.
_PIECES = 64
# It is cut from this many characters, as a piece has about five.
OPENING_CHARACTERS = 400


def opening_of(document: CleanText) -> str:
    """Returns as much of a document as may be encoded."""
    passages = document.passages[: _PIECES // 2]
    return " ".join(each[:OPENING_CHARACTERS] for each in passages)[:OPENING_CHARACTERS]


def are_short(sizes: Sequence[int]) -> bool:
    """Whether most texts of these numbers of characters fit in an opening.

    An encoder then groups them far better than their words do. On long texts it gains little, and
    would cost more than all the rest of tagging.
    """
    return median(sizes) < OPENING_CHARACTERS


def opening_vectors(folder: Path | None, openings: Sequence[str]) -> Floats:
    """Returns each opening's vector, by the encoder in a folder. With none, it has no columns."""
    if folder is None:
        return np.zeros((len(openings), 0), np.float32)
    encoder = load_encoder(folder)
    return np.array([_vector(encoder, each) for each in openings])


# A search that is narrowed or repeated finds the same hits again.
@lru_cache(4096)
def _vector(encoder: "Encoder", opening: str) -> Floats:
    return encoder.opening_vector(opening, _PIECES)


def load_encoder(folder: Path) -> "Encoder":
    """Returns the encoder in a folder. All that use it in a process share one."""
    return _encoder(folder, encoder_digest(folder))


@lru_cache(4)
def _encoder(folder: Path, digest: str) -> "Encoder":
    from enricher.subjects.encoders.running import Encoder  # Its libraries are an extra.

    return Encoder(folder, digest)
