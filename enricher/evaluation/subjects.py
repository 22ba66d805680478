"""Measures assigned subjects against those that people gave, and what training gains."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from enricher.errors import EnricherError
from enricher.evaluation.datasets import Labelled
from enricher.extractor import Extractor
from enricher.stages import Stages
from enricher.subjects.assigning import Assigner
from enricher.subjects.concepts import Taxonomy
from enricher.subjects.evidence import Reading
from enricher.subjects.examples import MAX_EXAMPLES
from enricher.subjects.model import Model
from enricher.subjects.quality import Quality, mean, quality_of
from enricher.subjects.training import Judged, train_model
from enricher.text.documents import grouped
from enricher.threads import one_thread
from enricher.types import Progress

log = logging.getLogger(__name__)

# A language is trained only if this many of its documents have subjects. Set by hand.
FEWEST_DOCUMENTS = 20
# The share of the documents on which the gain from training is measured.
_HELD_OUT_SHARE = 0.25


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
    readings = _read(extractor.stages, documents)
    for done, (document, read) in enumerate(zip(documents, readings, strict=True), 1):
        if read:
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


def _read(stages: Stages, documents: Sequence[Labelled]) -> Iterator[tuple[str, Reading] | None]:
    """Yields each document's language and what its assigner reads in it, if it has any words."""
    texts, languages = [each.values for each in documents], [each.language for each in documents]
    for some in grouped(stages.clean(texts, languages)):
        read: dict[int, tuple[str, Reading]] = {}
        with one_thread():
            for positions, group in stages.tag(some, list(map(stages.language_of, some))):
                readings = stages.assigner(group.language).read(
                    group, [some[at] for at in positions]
                )
                read |= {
                    at: (group.language, each) for at, each in zip(positions, readings, strict=True)
                }
        yield from map(read.get, range(len(some)))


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
        quality_of({numbers[subject.id] for subject in assigner.subjects(reading)}, set(expected))
        for reading, expected in documents
    ]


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
