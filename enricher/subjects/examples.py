"""Documents whose subjects are known, as `train` keeps them: vectors and counts, and no text."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Floats, Indices
from enricher.types import Json

FEATURES = ("known", "frequency", "reliability", "votes", "near_votes", "nearest", "likeness")
MAX_EXAMPLES = 5000
_NEIGHBOURS = 30
_FADING = (0.2, 0.05)
_STEPS = 400


@dataclass(frozen=True)
class Examples:
    """For each document, its vector, its `subjects`, and the concepts whose labels it `said`."""

    vectors: Floats
    subjects: Sequence[Sequence[int]]
    said: Sequence[Sequence[int]]
    concepts: int

    @cached_property
    def _tables(self) -> tuple[csr_array, csr_array, csr_array]:
        """A row for each concept: which documents have it, say it, and do both."""
        has, said = (_table(each, self.concepts) for each in (self.subjects, self.said))
        return has, said, csr_array(has * said)

    def voted(self, vector: Floats, without: int | None) -> list[int]:
        """The subjects of the nearest documents."""
        return [each for at in self._nearest(vector, without)[0] for each in self.subjects[at]]

    def features(
        self, vector: Floats, concepts: Indices, are_said: Floats, without: int | None
    ) -> Floats:
        """A row of `FEATURES` for each concept. A document in training is left `without` itself."""
        others = (np.arange(len(self.subjects)) != without).astype(np.float32)
        has, said, both = (each[concepts] for each in self._tables)
        counts = has @ others
        reliability = np.log((both @ others + 0.25) / (said @ others + 1) / 0.25) * are_said
        nearest, cosines = self._nearest(vector, without)
        votes = np.zeros((len(others), len(_FADING)), np.float32)
        if len(nearest):
            weights = np.exp((cosines[nearest] - cosines.max())[:, None] / _FADING)
            votes[nearest] = weights / weights.sum(axis=0)
        closest = (has * cosines).max(axis=1).toarray().ravel()
        centres = (has * others) @ self.vectors
        likeness = centres @ vector / (np.linalg.norm(centres, axis=1) + 1e-9)
        columns = (
            counts > 0,
            np.log1p(counts),
            reliability,
            np.sqrt(has @ votes),
            closest,
            likeness,
        )
        return np.column_stack(columns).astype(np.float32)

    def _nearest(self, vector: Floats, without: int | None) -> tuple[Indices, Floats]:
        cosines = self.vectors @ vector
        if without is not None:
            cosines[without] = 0
        order = np.argsort(-cosines, kind="stable")[:_NEIGHBOURS]
        return order[cosines[order] > 0], cosines

    def to_json(self) -> Json:
        small = np.rint(self.vectors * _STEPS).clip(-127, 127).astype(np.int8)
        return {
            "vectors": b64encode(small.tobytes()).decode(),
            **{
                name: ";".join(" ".join(map(str, e)) for e in getattr(self, name))
                for name in ("subjects", "said")
            },
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], concepts: int) -> "Examples":
        subjects, said = (
            [[*map(int, each.split())] for each in stored[name].split(";")]
            for name in ("subjects", "said")
        )
        small = np.frombuffer(b64decode(stored["vectors"]), np.int8)
        vectors = small.reshape(len(subjects), len(small) // len(subjects)).astype(np.float32)
        return cls(vectors / np.float32(_STEPS), subjects, said, concepts)


def _table(lists: Sequence[Sequence[int]], concepts: int) -> csr_array:
    rows = np.array([each for own in lists for each in own], np.intp)
    columns = np.repeat(np.arange(len(lists)), [len(own) for own in lists])
    return csr_array(
        (np.ones(len(rows), np.float32), (rows, columns)), shape=(concepts, len(lists))
    )
