"""The parts of `evaluate` that measure query expansion, clusters and themes."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from enricher.batching import batched
from enricher.engine.cluster import Cluster
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import extract_isolated, extractor_for, sampled, with_learnt
from enricher.enrichment.tagging_config import SourceText
from enricher.errors import UsageError
from enricher.evaluation.beir import FIELDS, read_collection
from enricher.evaluation.clustering import (
    CLASS_FIELD,
    agreement,
    classified,
    draws,
    theme_agreement,
)
from enricher.evaluation.retrieval import measure, ranked_ids
from enricher.evaluation.trial import trial_index
from enricher.files import read_documents
from enricher.methods import METHODS, uses
from enricher.results import Extraction
from enricher.search.clusters import cluster, member
from enricher.search.tags import Tags
from enricher.settings import Settings
from enricher.types import Json, OnError, ProgressBar

if TYPE_CHECKING:
    from enricher.extractor import Extractor

# The most documents, and the most characters, that are tagged at a time.
_CHUNK_LIMITS = (100, 500_000)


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

    def extractor(self, texts: Sequence[SourceText]) -> "Extractor":
        """Returns an extractor for the choices, which has learnt from the texts if they say so."""
        config = self.choices.config()
        if not self.choices.must_learn():
            return extractor_for(config.options)
        return extractor_for(
            with_learnt(config.options, sampled(texts), len(texts), config.drafting)
        )

    def tagged(self, extractor: "Extractor", texts: Sequence[SourceText]) -> list[Extraction]:
        """Returns each text's result, and shows the progress."""
        results: list[Extraction] = []
        with self.bar("Tagging") as show:
            for chunk in batched(texts, lambda text: text.size, *_CHUNK_LIMITS):
                results += extract_isolated(extractor, chunk)
                show(len(results), len(texts))
        return results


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
    """Yields each file's agreement between its classes and our clusters, and any learnt themes."""
    task.check("clusters")
    config, class_field = task.choices.config(), class_field or CLASS_FIELD
    for file in task.files:
        wanted = [*config.fields, class_field]
        documents = read_documents([file], task.on_error, encoding=task.encoding, fields=wanted)
        labelled = classified(documents, config.fields, class_field, str(file))
        texts = {id: config.text(source) for id, source in labelled.sources.items()}
        extractor, pages = task.extractor(list(texts.values())), draws(labelled.classes)
        has_themes = extractor.options.themes is not None
        ids = list(texts if has_themes else dict.fromkeys(chain.from_iterable(pages)))
        results = task.tagged(extractor, [texts[id] for id in ids])
        languages = extractor.options.languages
        members = {
            id: member(config, id, labelled.sources[id], Tags.of(result, languages))
            for id, result in zip(ids, results, strict=True)
        }
        found = (cluster([members[id] for id in page], config.options.encoder) for page in pages)
        measured = agreement(labelled.classes, found)
        row = {
            "file": str(file),
            "documents": len(labelled.classes),
            "classes": len(set(labelled.classes.values())),
            "draws": len(pages),
            **measured._asdict(),
        }
        if has_themes:
            themes = (result.theme for result in results)
            row["themes"] = theme_agreement(labelled.classes.values(), themes)._asdict()
        yield row
