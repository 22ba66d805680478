"""A sentence encoder, run by ONNX Runtime on one thread."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from itertools import groupby
from math import ceil
from pathlib import Path
from uuid import uuid4

import numpy as np

from enricher.arrays import Floats
from enricher.cache import cache_folder
from enricher.errors import MissingModelError
from enricher.subjects.concepts import HIDDEN, Taxonomy
from enricher.subjects.encoders import TOKENIZER, model_file
from enricher.subjects.pooling import read_pooling
from enricher.telemetry import NO_TELEMETRY

os.environ.update(NO_TELEMETRY)

import onnxruntime
from tokenizers import Tokenizer

# The program that uses us may have loaded it first, when the variable comes too late.
onnxruntime.disable_telemetry_events()

# A document is read in as many windows as hold this many word pieces.
_PIECES = 600
_CHARACTERS = 5 * _PIECES
_LABELS, _BATCH = 4, 64
_SYNONYMS_WEIGHT = 0.5


class Encoder:
    """Turns texts into vectors of length 1. `digest` is the hash of the folder's files."""

    def __init__(self, folder: Path, digest: str) -> None:
        settings = onnxruntime.SessionOptions()
        # With no threads of its own, it also survives a worker's fork.
        settings.intra_op_num_threads = settings.inter_op_num_threads = 1
        settings.log_severity_level = 4
        try:
            model = model_file(folder) or folder
            self._session = onnxruntime.InferenceSession(model, settings, ["CPUExecutionProvider"])
            self._pieces = Tokenizer.from_file(str(folder / TOKENIZER))
            self._pieces.no_padding()
            self._pooling = read_pooling(folder)
            self._pieces.enable_truncation(self._pooling.window)
            self._unrelated, self._related = self._calibrated()
        except Exception as error:  # Neither library has a class for its errors.
            raise MissingModelError(
                f"The encoder in {folder} cannot be loaded: {' '.join(str(error).split()):.200} "
                "Delete it and run `enricher models install CODE`, or name another --encoder."
            ) from error
        self._digest = digest

    def _calibrated(self) -> tuple[float, float]:
        """The usual cosine of a text with another subject's label, and with its own."""
        pairs = json.loads(files("enricher.subjects").joinpath("data/pairs.json").read_bytes())
        cosines = self._phrases(list(pairs)) @ np.array([*map(self.text, pairs.values())]).T
        own = np.eye(len(pairs), dtype=np.bool_)
        return float(cosines[~own].mean()), float(cosines[own].mean())

    def closeness(self, cosines: Floats) -> Floats:
        """Cosines on one scale for every encoder: 0 for unrelated texts, 1 for a subject's own."""
        return (cosines - self._unrelated) / (self._related - self._unrelated)

    def text(self, text: str) -> Floats:
        """A document's vector. It is encoded alone, as a batch would change the rounding."""
        first = self._pieces.encode(text[:_CHARACTERS])
        windows = [first, *first.overflowing][: ceil(_PIECES / self._pooling.window)]
        parts = [self._pooled([each.ids])[0] / at for at, each in enumerate(windows, 1)]
        return _unit(np.sum(parts, axis=0))

    def concepts(self, taxonomy: Taxonomy, language: str) -> Floats:
        """Each concept's vector. They are made once, and then read from the cache."""
        file = cache_folder() / "taxonomies" / f"{taxonomy.digest}-{language}-{self._digest}.npy"
        with suppress(OSError, ValueError, EOFError):
            kept: Floats = np.asarray(np.load(file, mmap_mode="r"))
            return kept
        names = [
            [e.text for at, e in enumerate(own) if not at or e.kind != HIDDEN][:_LABELS]
            for own in (each.labels_in(language) for each in taxonomy.concepts)
        ]
        vectors = self._phrases([text for own in names for text in own])
        weights = [
            _SYNONYMS_WEIGHT / (len(o) - 1) if at else 1 for o in names for at in range(len(o))
        ]
        vectors *= np.array(weights, np.float32)[:, None]
        made = _unit(np.add.reduceat(vectors, np.cumsum([0, *map(len, names[:-1])])))
        with suppress(OSError):  # A cache that cannot be written only costs time.
            file.parent.mkdir(parents=True, exist_ok=True)
            np.save(partial := file.with_name(f".{uuid4().hex}.npy"), made)
            partial.replace(file)
        return made

    def _phrases(self, texts: Sequence[str]) -> Floats:
        pieces = [self._pieces.encode(each).ids for each in texts]
        order = sorted(range(len(texts)), key=lambda at: len(pieces[at]))
        # A batch of equal lengths needs no padding.
        alike = [list(group) for _, group in groupby(map(pieces.__getitem__, order), len)]
        parts = [
            self._pooled(o[at : at + _BATCH]) for o in alike for at in range(0, len(o), _BATCH)
        ]
        return _unit(np.concatenate(parts)[np.argsort(order)])

    def _pooled(self, pieces: Sequence[Sequence[int]]) -> Floats:
        ids = np.array(pieces, np.int64)
        known = {"input_ids": ids, "attention_mask": 1 + 0 * ids, "token_type_ids": 0 * ids}
        inputs = {each.name: known[each.name] for each in self._session.get_inputs()}
        found: Floats = self._session.run(None, inputs)[0].astype(np.float32)
        return self._pooling(found) if found.ndim == 3 else found


def _unit(vectors: Floats) -> Floats:
    vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12
    return vectors
