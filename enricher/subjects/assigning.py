"""Gives a document its subjects: finds candidate concepts, scores them, and keeps the best."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from enricher.arrays import Floats, Indices
from enricher.errors import UsageError
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.options import MAX_SUBJECTS
from enricher.results import Extraction, Subject
from enricher.subjects.concepts import Taxonomy, taxonomy_of
from enricher.subjects.encoders.folders import encoder_digest, encoder_name
from enricher.subjects.evidence import Reader, Reading
from enricher.subjects.features import COLUMN, FEATURES, FeatureTable, Meaning, Precedents
from enricher.subjects.model import Model, shipped_model
from enricher.subjects.reading.opening import Opening, opening_of
from enricher.subjects.reasons import reason_for_learnt, reasons
from enricher.subjects.senses import Senses
from enricher.text.documents import CleanText
from enricher.text.memo import Memo

if TYPE_CHECKING:
    from enricher.subjects.encoders.running import Encoder

# The least score of a subject when there is no encoder. Set by hand.
_LEAST_SCORE_BY_LABELS = 0.07
# The same with an encoder. It is higher, as some concepts are always the closest. Set by hand.
_LEAST_SCORE_WITH_MEANING = 0.12
# With an encoder, a document gets no subject at all unless the best has this score. Set by hand.
_LEAST_BEST_SCORE = 0.17
# A subject also needs this share of the square of the best score, so that a document with one sure
# subject gets fewer doubtful ones. Set by hand.
_LEAST_SHARE_OF_BEST = 0.35
# A learnt subject's least score, and its least share of the best score if tags taught it, or if it
# was drafted. They were chosen with `python -m fitting.learnt_subjects --validate`.
_LEAST_LEARNT_SCORE, _LEAST_SHARE_IF_TAUGHT, _LEAST_SHARE_IF_DRAFTED = 0.02, 0.35, 0.3
# This many of the concepts that are closest in meaning are candidates. Set by hand.
_CLOSEST_CONCEPTS = 40
# The encoder reads only a text's start, so no more passages than this are joined for it.
_PASSAGES_ENCODED = 200


class Candidates(NamedTuple):
    """The numbers of the concepts that are worth scoring, and a row of `FEATURES` for each."""

    concepts: Indices
    features: Floats


class Assigner:
    """Assigns a taxonomy's subjects in one language. It never changes, so it can be shared.

    `stored` is the taxonomy's JSON, `languages` are the profile's, which choose the labels that
    are shown, and `folder` holds the language's encoder, if it has one.
    """

    def __init__(
        self,
        stored: Mapping[str, Any],
        language: str,
        languages: Sequence[str],
        lexicon: Lexicon,
        folder: Path | None,
    ) -> None:
        self.taxonomy = taxonomy_of(stored)
        folder = None if self.taxonomy.is_learnt else folder
        self.encoder_name = encoder_name(folder) if folder else ""
        self._labels: Memo[str, str] = Memo(lambda id: self.taxonomy.label(id, languages))
        self._reader = _reader(self.taxonomy, language, lexicon)
        concept_count = len(self.taxonomy.concepts)
        self._encoder = _encoder(folder, encoder_digest(folder)) if folder else None
        self._concept_vectors = (
            self._encoder.concept_vectors(self.taxonomy, language)
            if self._encoder
            else np.zeros((concept_count, 0), np.float32)
        )
        self._senses = Senses(
            self.taxonomy, language, lexicon, self._encoder, self._concept_vectors
        )
        if training := stored.get("trained", {}).get(language):
            self.model = Model.from_json(training, concept_count)
            self._check_trained_with(training["encoder"], folder)
        else:
            self.model = shipped_model(self.taxonomy, has_encoder=folder is not None)

    def _check_trained_with(self, name: str, folder: Path | None) -> None:
        """Raises UsageError unless the model's examples have this encoder's vectors."""
        # Training that version 0.1.0 stored names a user's folder without its digest.
        is_same_name = name in (self.encoder_name, folder.name if folder else "")
        examples, width = self.model.examples, self._concept_vectors.shape[1]
        if not is_same_name or (examples and examples.vectors.shape[1] != width):
            raise UsageError(
                f"The taxonomy was trained with the encoder {name or 'none'}. "
                "Name that with --encoder, or train it again."
            )

    def with_model(self, model: Model) -> "Assigner":
        """Returns an assigner that scores with another model, and shares all else with this one."""
        other = copy(self)
        other.model = model
        return other

    def assign(
        self, group: DocumentGroup, documents: Sequence[CleanText], results: Sequence[Extraction]
    ) -> Iterator[Extraction]:
        """Yields the results of a group's documents with their subjects, and their ancestors."""
        for reading, result in zip(self.read(group, documents), results, strict=True):
            subjects = self.subjects(reading)
            ids = self.taxonomy.with_ancestors(subject.id for subject in subjects)
            broader = tuple((id, self._labels[id]) for id in ids[len(subjects) :])
            yield replace(result, subjects=subjects, broader=broader)

    def read(self, group: DocumentGroup, documents: Sequence[CleanText]) -> list[Reading]:
        """Returns what a group's words say, and each document's vector. This is the costly step."""
        readings = self.read_words(opening_of(group, [each.titled for each in documents]))
        if not self._encoder:
            return readings
        texts = (" ".join(each.passages[:_PASSAGES_ENCODED]) for each in documents)
        vectors = map(self._encoder.text_vector, texts)
        return [
            each._replace(vector=vector) for each, vector in zip(readings, vectors, strict=True)
        ]

    def read_words(self, opening: Opening) -> list[Reading]:
        """Returns each document's reading, which has no vector."""
        evidence = self._reader.read(opening)
        slices = starmap(slice, pairwise(evidence.bounds.tolist()))
        return [Reading(evidence, *each) for each in enumerate(slices)]

    def candidates(self, reading: Reading, left_out: int | None = None) -> Candidates:
        """Returns a text's candidates. In training, its own example is the one `left_out`.

        They are the concepts with a label whose words the text all has, those that its cues point
        to, those that are closest in meaning, and the subjects of the nearest training documents.
        """
        known, features = reading.concepts, reading.evidence.features[reading.pairs]
        examples = self.model.examples
        if self.taxonomy.is_learnt and not examples:
            return Candidates(known, features)
        has_all_words = features[:, COLUMN["all_words"]] > 0
        chosen = set((known if self.taxonomy.is_learnt else known[has_all_words]).tolist())
        if self._encoder:
            closeness = self._encoder.closeness(self._concept_vectors @ reading.vector)
            count = min(_CLOSEST_CONCEPTS, len(closeness))
            closest = np.argpartition(-closeness, count - 1)[:count]
            chosen.update(closest.tolist())
        if examples:
            neighbourhood = examples.around(reading.vector, left_out)
            chosen.update(examples.subjects_of(neighbourhood.neighbours))
        concepts = np.array(sorted(chosen), np.intp)

        table = FeatureTable(len(concepts))
        _, rows, known_rows = np.intersect1d(concepts, known, True, return_indices=True)
        table.rows[rows] = features[known_rows]
        if self._encoder:
            table.add_meaning(Meaning(closeness[concepts], closeness[closest]))
        if examples and len(concepts):
            tables = examples.tables.rows(concepts)
            table.add_precedents(Precedents(tables, examples.vectors, neighbourhood))
        return Candidates(concepts, table.rows)

    def subjects(self, reading: Reading) -> tuple[Subject, ...]:
        """Returns a text's subjects, the best first. Each has a high enough score, and a reason."""
        concepts, table = self.candidates(reading)
        scores = self.model.scores(table)
        rows = np.argsort(-scores, kind="stable").tolist()
        subjects: list[Subject] = []
        for row in rows:
            score = scores.item(row)
            if len(subjects) == MAX_SUBJECTS or score < _LEAST_LEARNT_SCORE:
                break
            if score < self._least_score(subjects) and not self._is_inside_lead(table[row]):
                continue
            concept = concepts.item(row)
            if reason := self._reason(reading, concept, table[row], is_best=row == rows[0]):
                id = self.taxonomy.concepts[concept].id
                subjects.append(Subject(id, self._labels[id], round(score, 4), reason))
        return tuple(subjects)

    def _is_inside_lead(self, row: Floats) -> bool:
        """Whether a drafted subject is said in the lead, but only inside a longer subject's label.

        It need not match that one's score, or "blanket" would lose its listings to "wool blanket".
        """
        is_inside = row[COLUMN["exactly_in_lead"]] and not row[COLUMN["said_alone"]]
        return self._reader.is_drafted and bool(is_inside)

    def _least_score(self, better: Sequence[Subject]) -> float:
        """Returns the score that a subject needs, after those that are better."""
        best = better[0].score if better else 0
        if self.taxonomy.is_learnt:
            share = _LEAST_SHARE_IF_DRAFTED if self._reader.is_drafted else _LEAST_SHARE_IF_TAUGHT
            return max(_LEAST_LEARNT_SCORE, share * best)
        if not self._encoder:
            return max(_LEAST_SCORE_BY_LABELS, _LEAST_SHARE_OF_BEST * best**2)
        least = _LEAST_SCORE_WITH_MEANING if better else _LEAST_BEST_SCORE
        return max(least, _LEAST_SHARE_OF_BEST * best**2)

    def _reason(self, reading: Reading, concept: int, row: Floats, is_best: bool) -> str:
        if self.taxonomy.is_learnt:
            return reason_for_learnt(reading.said(concept))
        features = dict(zip(FEATURES, row, strict=True))
        return " ".join(reasons(reading, concept, features, is_best, self._senses))


# Each vocabulary makes a new extractor, and at 100,000 concepts a reader takes 300 MB.
@lru_cache(8)
def _reader(taxonomy: Taxonomy, language: str, lexicon: Lexicon) -> Reader:
    return Reader(taxonomy.concepts, taxonomy.is_learnt, language, lexicon)


@lru_cache(8)
def _encoder(folder: Path, digest: str) -> "Encoder":
    from enricher.subjects.encoders.running import Encoder  # Its libraries are an extra.

    return Encoder(folder, digest)
