"""`extract`: files in, each document's keyphrases out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from enricher.app.field_check import FieldCheck
from enricher.app.spool import Named, Spool
from enricher.batching import batched
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import extract_isolated, with_counts, with_learnt
from enricher.enrichment.offsets import text_with_origins, with_offsets
from enricher.enrichment.output_fields import OutputFields
from enricher.enrichment.own_tags import check_tags_field, held_out_report, no_tags_error
from enricher.enrichment.tagging_config import SourceText, TaggingConfig
from enricher.extractor import Extractor
from enricher.files import Record, read_documents
from enricher.methods import uses
from enricher.types import Json, OnError

# The most documents, and characters, that are extracted and printed at a time.
_CHUNK_DOCUMENTS = 128
_CHUNK_CHARACTERS = 500_000
# The most documents that are held back while none has had a source field.
_MAX_HELD = 50_000


def extract(
    paths: Sequence[Path],
    profile: TaggingConfig | None,
    choices: Choices,
    encoding: str,
    explain: bool,
    on_error: OnError,
    on_warning: OnError,
    on_report: OnError = lambda line: None,
    offsets: bool = False,
) -> Iterator[list[Json]]:
    """Yields the results in chunks, in the order of the input. No path is standard input.

    `on_report` is told how well the subjects do, if they were learnt from people's tags.
    """
    config = choices.over(profile or TaggingConfig())
    must_learn, tags_from = choices.must_learn(profile), config.drafting.tags_from
    if tags_from:
        check_tags_field(tags_from, OutputFields())
    documents = read_documents(paths, on_error, encoding=encoding, fields=config.input_fields)
    named = [config.language_field, tags_from if must_learn else None]
    check = FieldCheck(config.fields, [*choices.fields, *filter(None, named)])
    options = config.options
    texts: Iterable[Named] = _texts(documents, config, check, offsets)
    with ExitStack() as stack:
        must_count = uses(options.method, "counts") and options.counts is None
        if must_count or must_learn:
            # Standard input can be read only once, and a bad line should be reported only once.
            texts = spool = stack.enter_context(Spool(texts))
            options = with_counts(options, (text for _, text in spool)) if must_count else options
            if must_learn:
                if tags_from and not spool.has_tags:
                    raise no_tags_error(tags_from, check.others)
                options = with_learnt(options, spool.sample(), len(spool), config.drafting)
                if held_out := (options.taxonomy_in_use or {}).get("held_out"):
                    on_report(held_out_report(held_out))
        extractor = Extractor.from_options(options)
        for chunk in batched(
            texts, lambda t: len(t[0]) + t[1].size, _CHUNK_DOCUMENTS, _CHUNK_CHARACTERS
        ):
            if explain:
                extracted = [_explained(extractor, text) for _, text in chunk]
            else:
                extracted = [
                    r.to_json() for r in extract_isolated(extractor, [t for _, t in chunk])
                ]
            if offsets:
                pairs = zip(chunk, extracted, strict=True)
                extracted = [with_offsets(extractor, text, each) for (_, text), each in pairs]
            results = [{"id": id, **each} for (id, _), each in zip(chunk, extracted, strict=True)]
            for each in results:
                if each["status"] == "failed":
                    on_error(f"Document {each['id']!r} failed. {each['reason']}")
            yield results
    for warning in check.warnings():
        on_warning(warning)


def _explained(extractor: Extractor, text: SourceText) -> Json:
    explanation = extractor.explain(text.values, text.language)
    if text.tags and "subjects" in explanation:
        (result,) = extract_isolated(extractor, [text])
        explanation["subjects"] = result.to_json().get("subjects", [])
    return explanation


def _texts(
    documents: Iterable[Record], config: TaggingConfig, check: FieldCheck, offsets: bool
) -> Iterator[Named]:
    # Until a source field turns up, the run may yet end in an error, and should print no results.
    held: list[Named] = []
    for document in documents:
        text = (
            text_with_origins(config, document.source) if offsets else config.text(document.source)
        )
        check.see(document, bool(text.values))
        held.append((document.id, text))
        if check.lacking < check.documents or len(held) == _MAX_HELD:
            yield from held
            held.clear()
    check.require_some()
