"""How an encoder reads a text, as the files that Sentence Transformers saves with it say."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from enricher.arrays import Floats
from enricher.subjects.encoders.folders import (
    MULTILINGUAL,
    POOLING,
    SENTENCE_SETTINGS,
    TOKENIZER_SETTINGS,
)
from enricher.types import Json

# In word pieces. The shipped weights were fitted with this window, and a longer one is slower.
LONGEST_WINDOW = 200
# The folder that version 0.1.0 installed for this encoder lacks the file that gives its window.
_WINDOWS_BY_NAME = {MULTILINGUAL: 128}

# Each takes the pieces' vectors, shaped (texts, pieces, width), and gives one for each text. All
# grow with the number of pieces, as a sum does, so that a document's short last window counts less.
_POOLINGS: dict[str, Callable[[Floats], Any]] = {
    "cls": lambda vectors: vectors[:, 0] * vectors.shape[1],
    "max": lambda vectors: vectors.max(axis=1) * vectors.shape[1],
    "mean": lambda vectors: vectors.sum(axis=1),
    "mean_sqrt_len_tokens": lambda vectors: vectors.sum(axis=1) * vectors.shape[1] ** 0.5,
    "weightedmean": lambda vectors: (
        np.average(vectors, axis=1, weights=1 + np.arange(vectors.shape[1])) * vectors.shape[1]
    ),
    "lasttoken": lambda vectors: vectors[:, -1] * vectors.shape[1],
}
# Most published encoders have a flag for each mode, and the newer ones have `pooling_mode`.
_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


@dataclass(frozen=True)
class Pooling:
    """The most word pieces that an encoder reads at once, and how it makes one vector of them."""

    window: int
    modes: tuple[str, ...]

    def __call__(self, vectors: Floats) -> Floats:
        return np.hstack([_POOLINGS[mode](vectors) for mode in self.modes], dtype=np.float32)


def read_pooling(folder: Path) -> Pooling:
    """Returns an encoder's pooling: the mean, if it states none. Raises ValueError."""
    window = (
        _settings(folder, SENTENCE_SETTINGS).get("max_seq_length")
        or _settings(folder, TOKENIZER_SETTINGS).get("model_max_length")
        or _WINDOWS_BY_NAME.get(folder.name, LONGEST_WINDOW)
    )
    # A window holds two marks, for its start and its end, beside the text.
    if not isinstance(window, int | float) or not window > 2:
        raise ValueError(f"its window is {window!r}, and must be a number of word pieces above 2.")
    stated = _settings(folder, POOLING)
    flagged = [mode for flag, mode in _FLAGS.items() if stated.get(flag)]
    named = stated.get("pooling_mode") or flagged or "mean"
    modes = (named,) if isinstance(named, str) else tuple(named)
    for mode in modes:
        if mode not in _POOLINGS:
            raise ValueError(f"its pooling is {mode!r}, and must be one of {', '.join(_POOLINGS)}.")
    return Pooling(int(min(window, LONGEST_WINDOW)), modes)


def _settings(folder: Path, name: str) -> Json:
    """Returns the object in one of the folder's JSON files, or an empty one if it is missing."""
    try:
        return dict(json.loads((folder / name).read_bytes()))
    except FileNotFoundError:
        return {}
    except (TypeError, ValueError):
        raise ValueError(f"{name} is not a JSON object.") from None
