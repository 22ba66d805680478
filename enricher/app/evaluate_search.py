"""The parts of `evaluate` that measure query expansion and clusters."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from enricher.engine.cluster import Cluster
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import extract_isolated, extractor_for, sampled, with_learnt
from enricher.errors import UsageError
from enricher.evaluation.beir import FIELDS, read_collection
from enricher.evaluation.clustering import CLASS_FIELD, agreement, classified, draws
from enricher.evaluation.retrieval import measure, ranked_ids
from enricher.evaluation.trial import trial_index
from enricher.files import read_documents
from enricher.methods import METHODS, uses
from enricher.search.clusters import cluster, member
from enricher.search.tags import Tags
from enricher.settings import Settings
from enricher.types import Json, OnError, ProgressBar

# How many documents are tagged between two updates of the progress bar.
_CHUNK_DOCUMENTS = 100


@dataclass(frozen=True)
class Task:
    """The files to measure on, and how to read and tag them."""

    files: Sequence[Path]
    choices: Choices
    encoding: str
    on_error: OnError
    bar: ProgressBar

    def check(self, measure: str) -> None:
        """Raises UsageError if the choices cannot be used for this measure."""
        usable = [each for each in METHODS if not uses(each, "counts")]
        if (
            self.choices.options.get("method", usable[0]) not in usable
            or self.choices.language_field
        ):
            raise UsageError(
                f"To measure {measure}, give one of {', '.join(usable)}, and no --language-field."
            )
        self.choices.config()


def expansion(
    task: Task, analyzer: str, connection: AbstractContextManager[tuple[Settings, Cluster]]
) -> Iterator[Json]:
    """Yields each BEIR folder's measures, plain and expanded. It connects once all are read."""
    task.check("expansion")
    choices = replace(task.choices, fields=task.choices.fields or FIELDS)
    read = [read_collection(f, task.on_error, choices.fields, task.encoding) for f in task.files]
    with connection as (_, engine):
        for folder, collection in zip(task.files, read, strict=True):
            sources, queries = collection.sources, collection.queries
            with (
                task.bar("Tagging") as show,
                trial_index(engine, sources, choices, analyzer, show) as view,
            ):
                plain, expanded = (
                    measure(queries, partial(ranked_ids, view, expanded))
                    for expanded in (False, True)
                )
            yield {
                "file": str(folder),
                "documents": len(sources),
                "queries": len(queries),
                "plain": plain._asdict(),
                "expanded": expanded._asdict(),
            }


def clusters(task: Task, class_field: str | None) -> Iterator[Json]:
    """Yields each file's agreement between its classes and our clusters."""
    task.check("clusters")
    config, class_field = task.choices.config(), class_field or CLASS_FIELD
    for file in task.files:
        wanted = [*config.fields, class_field]
        documents = read_documents([file], task.on_error, encoding=task.encoding, fields=wanted)
        labelled = classified(documents, config.fields, class_field, str(file))
        texts = list(map(config.text, labelled.sources.values())) if task.choices.learn else []
        extractor = extractor_for(
            with_learnt(config.options, sampled(texts), len(texts)) if texts else config.options
        )
        pages = draws(labelled.classes)
        drawn = list(dict.fromkeys(id for page in pages for id in page))
        members = {}
        with task.bar("Tagging") as show:
            for start in range(0, len(drawn), _CHUNK_DOCUMENTS):
                ids = drawn[start : start + _CHUNK_DOCUMENTS]
                results = extract_isolated(
                    extractor, [config.text(labelled.sources[i]) for i in ids]
                )
                for id, result in zip(ids, results, strict=True):
                    tags = Tags.of(result, extractor.options.languages)
                    members[id] = member(config, id, labelled.sources[id], tags)
                show(len(members), len(drawn))
        measured = agreement(labelled.classes, (cluster([members[i] for i in p]) for p in pages))
        yield {
            "file": str(file),
            "documents": len(labelled.classes),
            "classes": len(set(labelled.classes.values())),
            "draws": len(pages),
            **measured._asdict(),
        }
