"""`evaluate`: tells what files are labelled for, and measures the methods on keyphrases."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from enricher.enrichment.choices import Choices
from enricher.enrichment.enrich import sampled, with_learnt
from enricher.enrichment.tagging_config import SourceText
from enricher.errors import UsageError
from enricher.evaluation.beir import is_collection
from enricher.evaluation.clustering import CLASS_FIELD, class_of
from enricher.evaluation.comparison import compare
from enricher.evaluation.datasets import LABEL_FIELDS, Layout, read_labelled
from enricher.evaluation.entries import VARIANTS, Entry
from enricher.files import read_documents
from enricher.types import Json, OnError, ProgressBar

_LOOKED_AT = 20


def subject_of(
    files: Sequence[Path], classes: str | None, labels_named: bool, encoding: str
) -> str:
    """What the files are labelled for: keyphrases, expansion or clusters."""
    found = {_subject(file, classes, labels_named, encoding) for file in files}
    if len(found) > 1:
        raise UsageError(f"These files measure {' and '.join(sorted(found))}. Give them apart.")
    return found.pop()


def _subject(file: Path, classes: str | None, labels_named: bool, encoding: str) -> str:

    if is_collection(file):
        return "expansion"
    if classes:
        return "clusters"
    # A pipe can be read only once.
    if labels_named or not (file.is_file() or file.is_dir()):
        return "keyphrases"
    fields = ["text", CLASS_FIELD, *LABEL_FIELDS]
    documents = read_documents([file], lambda _: None, encoding=encoding, fields=fields)
    first = [each.source for each in islice(documents, _LOOKED_AT)]
    if any(name in source for source in first for name in LABEL_FIELDS):
        return "keyphrases"
    return "clusters" if any(class_of(each, CLASS_FIELD) for each in first) else "keyphrases"


def keyphrases(
    files: Sequence[Path],
    wanted: Sequence[Entry],
    choices: Choices,
    labels: Sequence[str],
    encoding: str,
    on_error: OnError,
    bar: ProgressBar,
) -> Iterator[tuple[Entry, Json]]:
    """Yields a row of measures for each file and entry."""
    if "vocabulary" in choices.options and any(entry.method in VARIANTS for entry in wanted):
        raise UsageError(f"{', '.join(VARIANTS)} take no --vocabulary. Measure them apart.")
    options, layout = choices.config().options, Layout(labels=labels or LABEL_FIELDS).under(choices)
    # All are read first, so that a mistake in the last does not waste the work on the others.
    sets = [(file, read_labelled([file], on_error, layout, encoding)) for file in files]
    total, done = sum(len(documents) for _, documents in sets), count(1)
    with bar("Evaluating") as show:
        for file, documents in sets:
            texts = [
                SourceText(d.values, d.language if choices.language_field else None)
                for d in documents
            ]
            measured = compare(
                documents,
                wanted,
                with_learnt(options, sampled(texts), len(texts)) if choices.learn else options,
                detect=not choices.language_field,
                on_tagged=lambda _: show(next(done), total),
            )
            for entry, scores in measured.items():
                about = {"file": str(file), "documents": len(documents), **entry._asdict()}
                yield entry, about | scores._asdict()
