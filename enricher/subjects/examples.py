"""The training documents that a trained taxonomy keeps: their vectors and subjects, and no text."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from enricher.arrays import Floats, Indices
from enricher.types import Json

# Training keeps at most this many documents of a language, which bounds a profile's size.
MAX_EXAMPLES = 5000
# This many of the nearest examples are a text's neighbours. Set by hand.
_NEIGHBOURS = 30
# A vector is stored times this, in a signed byte for each number. It is part of the stored format.
_STORED_SCALE = 400


class Neighbourhood(NamedTuple):
    """Where one text lies among the examples."""

    vector: Floats
    # For each example: its cosine with the text, and 1 if it counts or 0 if it is left out.
    cosines: Floats
    counted: Floats
    # The numbers of the nearest examples. There are none without an encoder.
    neighbours: Indices


class ConceptTables(NamedTuple):
    """Tables of 0 and 1, with a row for each concept and a column for each example."""

    has_subject: csr_array
    says_label: csr_array
    says_and_has: csr_array

    def rows(self, concepts: Indices) -> "ConceptTables":
        return ConceptTables(*(table[concepts] for table in self))


@dataclass(frozen=True)
class Examples:
    """Documents whose subjects are known. A concept is given by its number in the taxonomy."""

    # For each document: its vector, its subjects, and the concepts whose labels it says.
    vectors: Floats
    subjects: Sequence[Sequence[int]]
    said: Sequence[Sequence[int]]
    concept_count: int

    @cached_property
    def tables(self) -> ConceptTables:
        has_subject = _table(self.subjects, self.concept_count)
        says_label = _table(self.said, self.concept_count)
        return ConceptTables(has_subject, says_label, csr_array(has_subject * says_label))

    def around(self, vector: Floats, left_out: int | None = None) -> Neighbourhood:
        """Returns a text's neighbourhood. In training, the text itself is the one `left_out`."""
        cosines = self.vectors @ vector
        counted = np.ones(len(cosines), np.float32)
        if left_out is not None:
            cosines[left_out] = counted[left_out] = 0
        nearest = np.argsort(-cosines, kind="stable")[:_NEIGHBOURS]
        return Neighbourhood(vector, cosines, counted, nearest[cosines[nearest] > 0])

    def subjects_of(self, examples: Indices) -> set[int]:
        """Returns the concepts that any of these examples has as a subject."""
        return {concept for example in examples for concept in self.subjects[example]}

    def to_json(self) -> Json:
        scaled = np.rint(self.vectors * _STORED_SCALE).clip(-127, 127).astype(np.int8)
        return {
            "vectors": b64encode(scaled.tobytes()).decode(),
            "subjects": _lists_to_text(self.subjects),
            "said": _lists_to_text(self.said),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], concept_count: int) -> "Examples":
        subjects, said = _lists_from_text(stored["subjects"]), _lists_from_text(stored["said"])
        scaled = np.frombuffer(b64decode(stored["vectors"]), np.int8)
        vectors = scaled.reshape(len(subjects), len(scaled) // len(subjects)).astype(np.float32)
        return cls(vectors / np.float32(_STORED_SCALE), subjects, said, concept_count)


def _lists_to_text(lists: Sequence[Sequence[int]]) -> str:
    """Returns "1 2;;3" for [[1, 2], [], [3]]."""
    return ";".join(" ".join(map(str, numbers)) for numbers in lists)


def _lists_from_text(text: str) -> list[list[int]]:
    return [list(map(int, numbers.split())) for numbers in text.split(";")]


def _table(concepts_by_example: Sequence[Sequence[int]], concept_count: int) -> csr_array:
    example_count = len(concepts_by_example)
    rows = np.array([concept for concepts in concepts_by_example for concept in concepts], np.intp)
    columns = np.repeat(np.arange(example_count), list(map(len, concepts_by_example)))
    ones = np.ones(len(rows), np.float32)
    return csr_array((ones, (rows, columns)), shape=(concept_count, example_count))
