"""The part of `evaluate` that measures facets: by themselves, and beside any tags of people's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from enricher.app.evaluate_search import Task
from enricher.enrichment.own_tags import read_tags
from enricher.errors import EnricherError
from enricher.evaluation.agreement import tag_agreement
from enricher.evaluation.facets import TaggedDocument, measure_facets
from enricher.files import read_documents
from enricher.results import Extraction
from enricher.text.fields import text_fields
from enricher.types import Json

# The field that people's tags are sought in, unless another is named.
TAGS_FIELD = "tags"
# Where tags teach the subjects, one document in this many has its own hidden, and is measured.
_HIDDEN_ONE_IN = 3


def facets(task: Task, labels: Sequence[str]) -> Iterator[Json]:
    """Tags each file's documents, and yields a row of measures for the file."""
    task.check("facets")
    config = task.choices.config()
    tags_from = config.drafting.tags_from
    named = list(labels or filter(None, [tags_from]))
    fields = named or [TAGS_FIELD]
    for file in task.files:
        wanted = [*config.input_fields, *fields]
        records = read_documents([file], task.on_error, encoding=task.encoding, fields=wanted)
        sources = [each.source for each in records if config.text(each.source).values]
        if not sources:
            raise EnricherError(
                f"{file} has no text in {', '.join(config.fields)}. Name other --fields."
            )
        texts = list(map(config.text, sources))
        tags = [[tag for field in fields for tag in read_tags(each, field)] for each in sources]
        measured = [at for at, own in enumerate(tags) if own]
        if named and not measured:
            raise EnricherError(
                f"{file} has no tags in {' or '.join(map(repr, named))}. Its first document has "
                f"the fields {', '.join(text_fields(sources[0])):.300}. Name one that holds tags."
            )
        if tags_from:
            measured = measured[::_HIDDEN_ONE_IN]
            for at in measured:
                texts[at] = replace(texts[at], tags=())
        results = task.tagged(task.extractor(texts), texts)
        tagged = list(
            map(TaggedDocument, (t.values for t in texts), (r.keyphrases for r in results))
        )
        row = {"file": str(file), "documents": len(texts), **measure_facets(tagged)._asdict()}
        if measured:
            row["agreement"] = _agreement(
                [tags[a] for a in measured], [results[a] for a in measured]
            )
        yield row


def _agreement(tags: Sequence[Sequence[str]], results: Sequence[Extraction]) -> Json:
    """Returns how well the keyphrases, and any subjects, agree with the documents' tags."""
    ((language, _),) = Counter(result.language or "" for result in results).most_common(1)
    values = {"keyphrases": [[each.phrase for each in result.keyphrases] for result in results]}
    if any(result.subjects is not None for result in results):
        values["subjects"] = [[each.label for each in result.subjects or ()] for result in results]
    return {
        field: {"documents": len(tags), **tag_agreement(tags, given, language)._asdict()}
        for field, given in values.items()
    }
