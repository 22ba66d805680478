"""How an encoder reads a text, as the files that Sentence Transformers saves with it say."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from enricher.arrays import Floats
from enricher.subjects.encoders import MULTILINGUAL, POOLING, SENTENCE_SETTINGS, TOKENIZER_SETTINGS
from enricher.types import Json

# In word pieces. The shipped weights were fitted with this window, and a longer one is slower.
LONGEST_WINDOW = 200
# The first release installed this encoder without the file that gives its window.
_WINDOWS_BY_NAME = {MULTILINGUAL: 128}

# Each makes one vector of a window's, which are shaped (texts, pieces, width). All grow with the
# window's length, as a sum does, so that the short last window of a document counts for less.
_POOLINGS: dict[str, Callable[[Floats], Any]] = {
    "cls": lambda found: found[:, 0] * found.shape[1],
    "max": lambda found: found.max(axis=1) * found.shape[1],
    "mean": lambda found: found.sum(axis=1),
    "mean_sqrt_len_tokens": lambda found: found.sum(axis=1) * found.shape[1] ** 0.5,
    "weightedmean": lambda found: (
        np.average(found, axis=1, weights=1 + np.arange(found.shape[1])) * found.shape[1]
    ),
    "lasttoken": lambda found: found[:, -1] * found.shape[1],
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

    def __call__(self, found: Floats) -> Floats:
        return np.hstack([_POOLINGS[mode](found) for mode in self.modes], dtype=np.float32)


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
    for mode in set(modes).difference(_POOLINGS):
        raise ValueError(f"its pooling is {mode!r}, and must be one of {', '.join(_POOLINGS)}.")
    return Pooling(int(min(window, LONGEST_WINDOW)), modes)


def _settings(folder: Path, name: str) -> Json:
    try:
        return dict(json.loads((folder / name).read_bytes()))
    except FileNotFoundError:
        return {}
    except (TypeError, ValueError):
        raise ValueError(f"{name} is not a JSON object.") from None
