"""The part of `evaluate` that measures tags as facets. It needs no labels."""

from collections.abc import Iterator

from enricher.app.evaluate_search import Task
from enricher.batching import batched
from enricher.enrichment.enrich import extract_isolated, extractor_for, sampled, with_learnt
from enricher.errors import EnricherError
from enricher.evaluation.facets import TaggedDocument, measure_facets
from enricher.files import read_documents
from enricher.types import Json

# The most documents, and the most characters, that are tagged at a time.
_CHUNK_LIMITS = (100, 500_000)


def facets(task: Task) -> Iterator[Json]:
    """Tags each file's documents, and yields a row of measures for the file."""
    task.check("facets")
    config = task.choices.config()
    for file in task.files:
        records = read_documents(
            [file], task.on_error, encoding=task.encoding, fields=config.fields
        )
        texts = [text for each in records if (text := config.text(each.source)).values]
        if not texts:
            raise EnricherError(
                f"{file} has no text in {', '.join(config.fields)}. Name other --fields."
            )
        options = (
            with_learnt(config.options, sampled(texts), len(texts))
            if task.choices.learn
            else config.options
        )
        tagged: list[TaggedDocument] = []
        with task.bar("Tagging") as show:
            for chunk in batched(texts, lambda text: text.size, *_CHUNK_LIMITS):
                results = extract_isolated(extractor_for(options), chunk)
                tagged += map(
                    TaggedDocument, (t.values for t in chunk), (r.keyphrases for r in results)
                )
                show(len(tagged), len(texts))
        yield {"file": str(file), "documents": len(texts), **measure_facets(tagged)._asdict()}
