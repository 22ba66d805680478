"""Measures assigned subjects against those that people gave, and what training gains."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from enricher.errors import EnricherError
from enricher.evaluation.datasets import Labelled
from enricher.extractor import Extractor
from enricher.stages import Stages
from enricher.subjects.assigning import Assigner, Reading
from enricher.subjects.concepts import Taxonomy
from enricher.subjects.examples import MAX_EXAMPLES
from enricher.subjects.model import Model
from enricher.subjects.training import Judged, train_model
from enricher.threads import one_thread
from enricher.types import Progress

log = logging.getLogger(__name__)

# A language is trained only if this many of its documents have subjects. Set by hand.
FEWEST_DOCUMENTS = 20
# The share of the documents on which the gain from training is measured.
_HELD_OUT_SHARE = 0.25


class Quality(NamedTuple):
    """Precision, recall and F1, in percent. Precision divides by the subjects that were given."""

    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Report:
    """One language's training: F1 on the held-out documents, with each of the two models."""

    language: str
    documents: int
    held_out: int
    shipped: float
    trained: float


def read_judged(
    extractor: Extractor, documents: Sequence[Labelled], progress: Progress | None = None
) -> dict[str, list[Judged]]:
    """Returns the documents that have words, by language. They name subjects by id or by label."""
    by_language: dict[str, list[Judged]] = {}
    unknown: list[str] = []
    for done, document in enumerate(documents, 1):
        if read := _read(extractor.stages, document):
            language, reading = read
            taxonomy = extractor.stages.assigner(language).taxonomy
            subjects = set()
            for name in _subject_names(document, taxonomy):
                if ids := taxonomy.ids_for(name):
                    subjects.add(taxonomy.numbers[ids[0]])
                else:
                    unknown.append(name)
            by_language.setdefault(language, []).append(Judged(reading, sorted(subjects)))
        if progress:
            progress(done, len(documents))
    if unknown:
        message = "Left out %d subject(s) that the taxonomy lacks, such as %r."
        log.warning(message, len(set(unknown)), unknown[0])
    if not any(judged.subjects for group in by_language.values() for judged in group):
        raise EnricherError(
            "No document has a subject of the taxonomy. "
            "Name the field of ids or labels with --labels."
        )
    return by_language


def _read(stages: Stages, document: Labelled) -> tuple[str, Reading] | None:
    """Returns a document's language and what its assigner reads in it, if it has any words."""
    (clean,) = stages.clean([document.values], [document.language])
    with one_thread():
        language = stages.language_of(clean)
        if language is None or language not in stages.options.languages or not clean.passages:
            return None
        return language, stages.assigner(language).read(clean)


def _subject_names(document: Labelled, taxonomy: Taxonomy) -> Iterator[str]:
    """Yields the id or label of each subject that a person gave the document."""
    for spellings in document.gold:
        name = spellings[0]
        if ":" in name and not taxonomy.ids_for(name):
            yield from name.split()  # Annif's files have several URIs in one value.
        else:
            yield name


def qualities(assigner: Assigner, documents: Sequence[Judged]) -> list[Quality]:
    """Returns the quality of each document's assigned subjects."""
    numbers = assigner.taxonomy.numbers
    return [
        _quality({numbers[subject.id] for subject in assigner.subjects(reading)}, set(expected))
        for reading, expected in documents
    ]


def _quality(assigned: set[int], expected: set[int]) -> Quality:
    if not assigned and not expected:
        return Quality(100, 100, 100)
    right = len(assigned & expected)
    return Quality(
        precision=100 * right / max(len(assigned), 1),
        recall=100 * right / max(len(expected), 1),
        f1=200 * right / (len(assigned) + len(expected)),
    )


def mean(by_document: Sequence[Quality]) -> Quality:
    return Quality(*map(fmean, zip(*by_document, strict=True)))


def train_and_measure(
    assigner: Assigner, language: str, documents: Sequence[Judged], seed: int
) -> tuple[Model, Report]:
    """Returns a model trained on the documents, and what one gains on a part that it never saw."""
    drawn = random.Random(seed).sample(documents, min(len(documents), MAX_EXAMPLES))
    held_out_count = round(_HELD_OUT_SHARE * len(drawn))
    held_out, rest = drawn[:held_out_count], drawn[held_out_count:]
    trained_on_rest = assigner.with_model(train_model(assigner, rest))
    report = Report(
        language,
        documents=len(drawn),
        held_out=held_out_count,
        shipped=mean(qualities(assigner, held_out)).f1,
        trained=mean(qualities(trained_on_rest, held_out)).f1,
    )
    return train_model(assigner, drawn), report
