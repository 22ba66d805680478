"""`evaluate`: tells what files are labelled for, and measures the methods on keyphrases."""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from enricher.enrichment.choices import Choices
from enricher.enrichment.drafting import Drafting
from enricher.enrichment.enrich import sampled, with_learnt
from enricher.enrichment.tagging_config import SourceText
from enricher.errors import UsageError
from enricher.evaluation.beir import is_collection
from enricher.evaluation.clustering import CLASS_FIELD, class_of
from enricher.evaluation.comparison import compare
from enricher.evaluation.contenders import ABLATIONS, Contender
from enricher.evaluation.datasets import LABEL_FIELDS, Layout, read_labelled
from enricher.files import read_documents
from enricher.options import NO_THEMES
from enricher.types import Json, OnError, ProgressBar

# How many of a file's first documents are read to tell what it is labelled for.
_LOOKED_AT = 20
_KEYS_ALONE = Drafting(subjects=False, themes=NO_THEMES)


def measure_for(
    files: Sequence[Path], classes: str | None, labels_named: bool, encoding: str
) -> str:
    """Returns what the files' labels can measure: keyphrases, expansion or clusters."""
    measures = {_measure_for_file(file, classes, labels_named, encoding) for file in files}
    if len(measures) > 1:
        raise UsageError(f"These files measure {' and '.join(sorted(measures))}. Give them apart.")
    return measures.pop()


def _measure_for_file(file: Path, classes: str | None, labels_named: bool, encoding: str) -> str:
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
    wanted: Sequence[Contender],
    choices: Choices,
    labels: Sequence[str],
    encoding: str,
    on_error: OnError,
    bar: ProgressBar,
) -> Iterator[tuple[Contender, Json]]:
    """Yields a row of measures for each file and contender."""
    if "vocabulary" in choices.options and any(
        contender.method in ABLATIONS for contender in wanted
    ):
        raise UsageError(f"{', '.join(ABLATIONS)} take no --vocabulary. Measure them apart.")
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
            learnt = options
            if choices.learn:
                learnt = with_learnt(options, sampled(texts), len(texts), _KEYS_ALONE)
            measured = compare(
                documents,
                wanted,
                learnt,
                detect=not choices.language_field,
                on_tagged=lambda _: show(next(done), total),
            )
            for contender, scores in measured.items():
                about = {"file": str(file), "documents": len(documents), **contender._asdict()}
                yield contender, about | scores._asdict()
