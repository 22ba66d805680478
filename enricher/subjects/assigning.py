"""Gives a document its subjects: finds candidate concepts, scores them, and keeps the best."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from enricher.arrays import Floats, Indices
from enricher.errors import UsageError
from enricher.keys.lexicon import Lexicon
from enricher.options import MAX_SUBJECTS
from enricher.results import Extraction, Subject
from enricher.subjects.concepts import taxonomy_of
from enricher.subjects.encoders.folders import encoder_digest, encoder_name
from enricher.subjects.features import FEATURES, Meaning, Precedents, best_matches, feature_table
from enricher.subjects.label_matches import LabelIndex, LabelMatch
from enricher.subjects.model import Model, shipped_model
from enricher.subjects.reasons import reasons
from enricher.text.documents import CleanText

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
# This many of the concepts that are closest in meaning are candidates. Set by hand.
_CLOSEST_CONCEPTS = 40
# The encoder reads only a text's start, so no more passages than this are joined for it.
_PASSAGES_ENCODED = 200


class Reading(NamedTuple):
    """What is kept of a text for assigning its subjects. It does not depend on the model."""

    # The best match of each concept that has one, by the concept's number.
    matches: Mapping[int, LabelMatch]
    # It is empty if there is no encoder.
    vector: Floats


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
        self.encoder_name = encoder_name(folder) if folder else ""
        self._languages = languages
        self._labels = _label_index(self.taxonomy, language, lexicon)
        concept_count = len(self.taxonomy.concepts)
        self._encoder = _encoder(folder, encoder_digest(folder)) if folder else None
        self._concept_vectors = (
            self._encoder.concept_vectors(self.taxonomy, language)
            if self._encoder
            else np.zeros((concept_count, 0), np.float32)
        )
        if training := stored.get("trained", {}).get(language):
            self.model = Model.from_json(training, concept_count)
            self._check_trained_with(training["encoder"], folder)
        else:
            self.model = shipped_model(concept_count, has_encoder=folder is not None)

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

    def assign(self, document: CleanText, result: Extraction) -> Extraction:
        """Returns a document's result with its subjects, and their ancestors, added."""
        subjects = self.subjects(self.read(document))
        ids = self.taxonomy.with_ancestors(subject.id for subject in subjects)
        broader = tuple((id, self._label(id)) for id in ids[len(subjects) :])
        return replace(result, subjects=subjects, broader=broader)

    def read(self, document: CleanText) -> Reading:
        """Returns a document's label matches and its vector. This is the costly step."""
        matches = best_matches(self._labels.matches(document.passages, document.titled))
        if not self._encoder:
            return Reading(matches, np.zeros(0, np.float32))
        text = " ".join(document.passages[:_PASSAGES_ENCODED])
        return Reading(matches, self._encoder.text_vector(text))

    def candidates(self, reading: Reading, left_out: int | None = None) -> Candidates:
        """Returns a text's candidates. In training, its own example is the one `left_out`.

        They are the concepts with a label whose words the text all has, those that are closest in
        meaning, and the subjects of the nearest training documents.
        """
        chosen = {concept for concept, match in reading.matches.items() if match.has_all_words}
        if self._encoder:
            closeness = self._encoder.closeness(self._concept_vectors @ reading.vector)
            count = min(_CLOSEST_CONCEPTS, len(closeness))
            closest = np.argpartition(-closeness, count - 1)[:count]
            chosen.update(closest.tolist())
        if examples := self.model.examples:
            neighbourhood = examples.around(reading.vector, left_out)
            chosen.update(examples.subjects_of(neighbourhood.neighbours))
        concepts = np.array(sorted(chosen), np.intp)

        matches = [reading.matches.get(concept) for concept in concepts.tolist()]
        meaning = Meaning(closeness[concepts], closeness[closest]) if self._encoder else None
        precedents = None
        if examples:
            precedents = Precedents(examples.tables.rows(concepts), examples.vectors, neighbourhood)
        return Candidates(concepts, feature_table(matches, meaning, precedents))

    def subjects(self, reading: Reading) -> tuple[Subject, ...]:
        """Returns a text's subjects, the best first. Each has a high enough score, and a reason."""
        concepts, table = self.candidates(reading)
        scores = self.model.scores(table)
        best_score = scores.max(initial=0)
        if self._encoder and best_score < _LEAST_BEST_SCORE:
            return ()
        least_score = max(
            _LEAST_SCORE_WITH_MEANING if self._encoder else _LEAST_SCORE_BY_LABELS,
            _LEAST_SHARE_OF_BEST * best_score**2,
        )
        subjects = []
        for row in np.argsort(-scores, kind="stable")[:MAX_SUBJECTS]:
            concept, score = concepts[row], scores[row]
            if score < least_score:
                break
            features = dict(zip(FEATURES, table[row], strict=True))
            match = reading.matches.get(concept)
            if reason := " ".join(reasons(features, match, score == best_score, self._encoder)):
                id = self.taxonomy.concepts[concept].id
                subjects.append(Subject(id, self._label(id), round(float(score), 4), reason))
        return tuple(subjects)

    def _label(self, id: str) -> str:
        return self.taxonomy.label(id, self._languages)


# Each vocabulary makes a new extractor, and at 100,000 concepts an index takes 300 MB.
_label_index = lru_cache(8)(LabelIndex)


@lru_cache(8)
def _encoder(folder: Path, digest: str) -> "Encoder":
    from enricher.subjects.encoders.running import Encoder  # Its libraries are an extra.

    return Encoder(folder, digest)
