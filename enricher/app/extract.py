"""`extract`: files in, each document's keyphrases out."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from enricher.app.field_check import FieldCheck
from enricher.batching import batched
from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import extract_isolated, with_counts
from enricher.enrichment.profile import TaggingConfig, Text
from enricher.errors import EnricherError
from enricher.extractor import Extractor
from enricher.files import Record, read_documents
from enricher.methods import uses
from enricher.options import Options
from enricher.types import Json, OnError

_BATCH_DOCUMENTS = 128
_BATCH_CHARACTERS = 500_000
_MAX_HELD = 50_000

Named = tuple[str, Text]


def extract(
    paths: Sequence[Path],
    choices: Choices,
    encoding: str,
    explain: bool,
    on_error: OnError,
    on_warning: OnError,
) -> Iterator[list[Json]]:
    """Yields the results in batches, in the order of the input. No path is standard input."""
    config = choices.config()
    documents = read_documents(paths, on_error, encoding=encoding, fields=config.input_fields)
    check = FieldCheck(config.fields, [*choices.fields, *filter(None, [config.language_field])])
    options, texts = config.options, _texts(documents, config, check)
    with ExitStack() as stack:
        if uses(options.method, "counts"):
            # Standard input can be read only once, and a bad line should be reported only once.
            spool = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8"))
            options, texts = _counted(options, texts, spool)
        extractor = Extractor.from_options(options)
        for batch in batched(
            texts, lambda t: len(t[0]) + t[1].size, _BATCH_DOCUMENTS, _BATCH_CHARACTERS
        ):
            if explain:
                found = [extractor.explain(text.values, text.language) for _, text in batch]
            else:
                found = [r.to_json() for r in extract_isolated(extractor, [t for _, t in batch])]
            results = [{"id": id, **each} for (id, _), each in zip(batch, found, strict=True)]
            for each in results:
                if each["status"] == "failed":
                    on_error(f"Document {each['id']!r} failed. {each['reason']}")
            yield results
    for warning in check.warnings():
        on_warning(warning)


def _counted(
    options: Options, texts: Iterable[Named], spool: IO[str]
) -> tuple[Options, Iterator[Named]]:
    """The options with the whole input's word counts, and the texts over again."""

    def spooled() -> Iterator[Text]:
        for id, text in texts:
            spool.write(json.dumps([id, text.values, text.language]) + "\n")
            yield text

    try:
        counted = with_counts(options, spooled())
        spool.seek(0)
    except OSError as error:
        raise EnricherError(
            f"{options.method} keeps a copy of the input in {tempfile.gettempdir()}: "
            f"{error.strerror}. Make room there, or set TMPDIR to another folder."
        ) from error
    return counted, ((id, Text(*text)) for id, *text in map(json.loads, spool))


def _texts(
    documents: Iterable[Record], config: TaggingConfig, check: FieldCheck
) -> Iterator[Named]:
    # Until a source field turns up, the run may yet end in an error, and should print no results.
    held: list[Named] = []
    for document in documents:
        text = config.text(document.source)
        check.see(document, bool(text.values))
        held.append((document.id, text))
        if check.lacking < check.documents or len(held) == _MAX_HELD:
            yield from held
            held.clear()
    check.require_some()
