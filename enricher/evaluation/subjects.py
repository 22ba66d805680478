"""Measures assigned subjects against an indexer's, and fits the weights that assign them."""

import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from enricher.arrays import Floats
from enricher.errors import EnricherError
from enricher.evaluation.datasets import Labelled
from enricher.extractor import Extractor
from enricher.subjects.assigning import FEATURES, Assigner, Reading
from enricher.subjects.concepts import Taxonomy
from enricher.subjects.examples import MAX_EXAMPLES, Examples
from enricher.types import Json, Progress

log = logging.getLogger(__name__)

FEWEST = 20
_HELD_OUT = 0.25
# Holds each weight near where it began, which matters with few documents.
_STIFFNESS = 0.5
_STEPS = 25
# This weight is set, not fitted: abstracts cannot teach that a passing mention counts for little.
SET_WEIGHTS = {"times": 0.8}


class Judged(NamedTuple):
    """A document as it was read, and the numbers of the concepts that a person gave it."""

    reading: Reading
    subjects: list[int]


class Quality(NamedTuple):
    """Means over the documents, in percent. Precision divides by the subjects returned."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Report:
    language: str
    documents: int
    held_out: int
    shipped: float
    trained: float


def judged(
    extractor: Extractor, documents: Sequence[Labelled], progress: Progress
) -> dict[str, list[Judged]]:
    """The documents by language. Their subjects may be given by id or by label."""
    found: dict[str, list[Judged]] = {}
    unknown: dict[str, None] = {}
    for at, each in enumerate(documents, 1):
        if read := extractor.read_subjects(each.values, each.language):
            taxonomy = extractor.assigner(read[0]).taxonomy
            subjects = _numbers(taxonomy, [spellings[0] for spellings in each.gold], unknown)
            found.setdefault(read[0], []).append(Judged(read[1], subjects))
        progress(at, len(documents))
    if unknown:
        log.warning(
            "Left out %d subject(s) that the taxonomy lacks, such as %r.",
            len(unknown),
            next(iter(unknown)),
        )
    if not any(each.subjects for own in found.values() for each in own):
        raise EnricherError(
            "No document has a subject of the taxonomy. "
            "Name the field of ids or labels with --labels."
        )
    return found


def _numbers(taxonomy: Taxonomy, named: Sequence[str], unknown: dict[str, None]) -> list[int]:
    # Annif's files part their ids with spaces.
    named = [
        part
        for each in named
        for part in ([each] if taxonomy.ids_for(each) or ":" not in each else each.split())
    ]
    unknown.update(dict.fromkeys(each for each in named if not taxonomy.ids_for(each)))
    return sorted({taxonomy.numbers[id] for each in named for id in taxonomy.ids_for(each)[:1]})


def qualities(assigner: Assigner, documents: Sequence[Judged]) -> list[Quality]:
    """Each document's quality. One with no subject, that is given none, is right."""
    found = []
    for reading, gold in documents:
        given = {assigner.taxonomy.numbers[each.id] for each in assigner(reading)}
        right = 100 * len(given.intersection(gold))
        shares = (
            right / max(len(given), 1),
            right / max(len(gold), 1),
            2 * right / max(len(given) + len(gold), 1),
        )
        found.append(Quality(*shares) if given or gold else Quality(100, 100, 100))
    return found


def mean(each: Sequence[Quality]) -> Quality:
    return Quality(*map(fmean, zip(*each, strict=True)))


def train(
    assigner: Assigner, language: str, documents: Sequence[Judged], seed: int
) -> tuple[Json, Report]:
    """What a taxonomy keeps of one language's training, and its gain on a held-out part."""
    drawn = random.Random(seed).sample(documents, min(len(documents), MAX_EXAMPLES))
    held = round(_HELD_OUT * len(drawn))
    start, before = assigner.weights, mean(qualities(assigner, drawn[:held])).f1
    _learn(assigner, drawn[held:], start)
    after = mean(qualities(assigner, drawn[:held])).f1
    stored = _learn(assigner, drawn, start)
    return stored, Report(language, len(drawn), held, before, after)


def _learn(assigner: Assigner, documents: Sequence[Judged], start: Floats) -> Json:
    said = [sorted(c for c, each in d.reading.mentions.items() if each.times) for d in documents]
    vectors = np.array([each.reading.vector for each in documents])
    size = len(assigner.taxonomy.concepts)
    stored = Examples(vectors, [each.subjects for each in documents], said, size).to_json()
    assigner.examples = Examples.from_json(stored, size)
    assigner.weights = fitted(assigner, documents, start, SET_WEIGHTS)
    return stored | {"encoder": assigner.encoder_name, "weights": named(assigner.weights)}


def named(weights: Floats) -> dict[str, float]:
    return {name: round(w, 4) for name, w in zip(FEATURES, weights.tolist(), strict=True) if w}


def fitted(
    assigner: Assigner, documents: Sequence[Judged], start: Floats, held: Mapping[str, float]
) -> Floats:
    """Logistic regression by damped Newton steps. No document is its own example."""
    found = [assigner.candidates(each.reading, at) for at, each in enumerate(documents)]
    rows = np.concatenate([features for _, features in found]).astype(np.float64)
    right = np.concatenate(
        [np.isin(c, d.subjects) for (c, _), d in zip(found, documents, strict=True)]
    )
    start, stiffness = start.copy(), np.full(len(start), _STIFFNESS)
    for name, weight in held.items():
        start[FEATURES.index(name)], stiffness[FEATURES.index(name)] = weight, 1e6
    weights = start.astype(np.float64)
    for _ in range(_STEPS):
        chances = expit(rows @ weights)
        slope = rows.T @ (chances - right) + stiffness * (weights - start)
        curve = (rows.T * (chances * (1 - chances))) @ rows + np.diag(stiffness)
        step = np.linalg.solve(curve, slope)
        weights -= step / max(1, np.abs(step).max())
    return weights.astype(np.float32)
