"""Runs a sentence encoder, with ONNX Runtime on one thread."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

import numpy as np

from enricher.arrays import Floats
from enricher.cache import cache_folder
from enricher.errors import MissingModelError
from enricher.subjects.concepts import HIDDEN, PREFERRED, Concept, Label, Taxonomy
from enricher.subjects.encoders.folders import TOKENIZER, model_file
from enricher.subjects.encoders.pooling import read_pooling
from enricher.telemetry import NO_TELEMETRY

os.environ.update(NO_TELEMETRY)

import onnxruntime
from tokenizers import Tokenizer

# The program that uses us may have loaded it first, when the variable comes too late.
onnxruntime.disable_telemetry_events()

# A document is read in as many windows as hold this many word pieces. That is three of the longest
# windows, which is what the shipped weights were fitted with.
_MAX_PIECES = 600
# Only this many characters are split into pieces, as a piece has about five.
_MAX_CHARACTERS = 5 * _MAX_PIECES
# A concept's vector is made of at most this many of its labels. Set by hand.
_LABELS_PER_CONCEPT = 4
# Together, a concept's other labels weigh this much beside its first. Set by hand.
_SYNONYMS_WEIGHT = 0.5
# This many labels are encoded at once.
_LABELS_PER_BATCH = 64

_Cosines = TypeVar("_Cosines", Floats, np.float32)


class Encoder:
    """Turns texts into vectors of length 1. `digest` is the hash of the folder's files."""

    def __init__(self, folder: Path, digest: str) -> None:
        settings = onnxruntime.SessionOptions()
        # With no threads of its own, it also survives a worker's fork.
        settings.intra_op_num_threads = settings.inter_op_num_threads = 1
        settings.log_severity_level = 4  # Only fatal errors.
        try:
            model = model_file(folder) or folder
            self._session = onnxruntime.InferenceSession(model, settings, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._tokenizer.no_padding()
            self._pooling = read_pooling(folder)
            self._tokenizer.enable_truncation(self._pooling.window)
            self._unrelated_cosine, self._related_cosine = self._usual_cosines()
        except Exception as error:  # Neither library has a class for its errors.
            raise MissingModelError(
                f"The encoder in {folder} cannot be loaded: {' '.join(str(error).split()):.200} "
                "Delete it and run `enricher models install CODE`, or name another --encoder."
            ) from error
        self._digest = digest

    def _usual_cosines(self) -> tuple[float, float]:
        """Returns the mean cosine of sample texts with the others' labels, and with their own."""
        texts = json.loads(files("enricher.subjects").joinpath("data/pairs.json").read_bytes())
        text_vectors = np.array([self.text_vector(text) for text in texts.values()])
        cosines = self._label_vectors(list(texts)) @ text_vectors.T
        is_pair = np.eye(len(texts), dtype=np.bool_)
        return float(cosines[~is_pair].mean()), float(cosines[is_pair].mean())

    def closeness(self, cosines: _Cosines) -> _Cosines:
        """Returns cosines on a scale that all encoders share.

        On it, 0 is usual for a text and an unrelated label, and 1 for a text and its subject's.
        """
        return (cosines - self._unrelated_cosine) / (self._related_cosine - self._unrelated_cosine)

    def text_vector(self, text: str) -> Floats:
        """Returns a document's vector, in which the second window counts half, and so on.

        Each window is encoded alone. A quantised model rounds by the range of a whole batch, so
        other documents in one would change this document's subjects.
        """
        first = self._tokenizer.encode(text[:_MAX_CHARACTERS])
        windows = [first, *first.overflowing][: ceil(_MAX_PIECES / self._pooling.window)]
        parts = [self._encode([window.ids])[0] / place for place, window in enumerate(windows, 1)]
        return _normalised(np.sum(parts, axis=0))

    def opening_vector(self, text: str, pieces: int) -> Floats:
        """Returns the vector of a text's first word pieces, at most so many."""
        *ids, end_mark = self._tokenizer.encode(text).ids or [0]
        return _normalised(self._encode([[*ids[: pieces - 1], end_mark]])[0])

    def concept_vectors(self, taxonomy: Taxonomy, language: str) -> Floats:
        """Returns each concept's vector. They are made once, and then read from the cache."""
        file = cache_folder() / "taxonomies" / f"{taxonomy.digest}-{language}-{self._digest}.npy"
        with suppress(OSError, ValueError, EOFError):
            cached: Floats = np.asarray(np.load(file, mmap_mode="r"))
            return cached
        vectors = self._encode_concepts(taxonomy.concepts, language)
        with suppress(OSError):  # A cache that cannot be written only costs time.
            file.parent.mkdir(parents=True, exist_ok=True)
            partial = file.with_name(f".{uuid4().hex}.npy")
            np.save(partial, vectors)
            partial.replace(file)
        return vectors

    def _encode_concepts(self, concepts: Sequence[Concept], language: str) -> Floats:
        """Returns, for each concept, the weighted mean of its labels' vectors."""
        texts: list[str] = []
        weights: list[float] = []
        starts = []
        for concept in concepts:
            first, *others = _readable_labels(concept, language)
            synonyms = [label.text for label in others if label.kind != HIDDEN]
            synonyms = synonyms[: _LABELS_PER_CONCEPT - 1]
            starts.append(len(texts))
            texts += [first.text, *synonyms]
            weights += [1, *(_SYNONYMS_WEIGHT / len(synonyms) for _ in synonyms)]
        vectors = self._label_vectors(texts)
        vectors *= np.array(weights, np.float32)[:, None]
        return _normalised(np.add.reduceat(vectors, starts))

    def _label_vectors(self, texts: Sequence[str]) -> Floats:
        """Returns each label's vector. A batch has labels of one length, so it needs no padding.

        A quantised model's rounding depends on the batch, but one taxonomy always makes the same
        batches, and so gets the same vectors.
        """
        pieces = [self._tokenizer.encode(text).ids for text in texts]
        order = sorted(range(len(texts)), key=lambda number: len(pieces[number]))
        batches = []
        for _, group in groupby((pieces[number] for number in order), len):
            same_length = list(group)
            for start in range(0, len(same_length), _LABELS_PER_BATCH):
                batches.append(self._encode(same_length[start : start + _LABELS_PER_BATCH]))
        return _normalised(np.concatenate(batches)[np.argsort(order)])

    def _encode(self, pieces: Sequence[Sequence[int]]) -> Floats:
        """Returns a vector for each row of word pieces. All rows must have the same length."""
        ids = np.array(pieces, np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        inputs = {wanted.name: offered[wanted.name] for wanted in self._session.get_inputs()}
        output: Floats = self._session.run(None, inputs)[0].astype(np.float32)
        # Most models give a vector for each piece, but some have pooled those already.
        return self._pooling(output) if output.ndim == 3 else output


def _readable_labels(concept: Concept, language: str) -> list[Label]:
    """Returns a concept's labels in a language, less another language's that is only for show."""
    shown, *others = labels = concept.labels_in(language)
    stated = {each.text: each.language for each in concept.labels if each.kind == PREFERRED}
    is_foreign = not shown.language and stated.get(shown.text) not in ("", language, None)
    has_own = bool(others) and others[0].kind == PREFERRED and others[0].text != shown.text
    return others if is_foreign and has_own else labels


def _normalised(vectors: Floats) -> Floats:
    """Scales the vectors to length 1, in place, and returns them."""
    vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12
    return vectors
