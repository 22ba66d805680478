"""`train` and `evaluate` with a taxonomy."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from enricher.app.evaluate_search import Task
from enricher.errors import EnricherError
from enricher.evaluation import subjects
from enricher.evaluation.datasets import Labelled, Layout, read_labelled
from enricher.extractor import Extractor
from enricher.options import Options
from enricher.subjects.quality import Quality, mean
from enricher.types import Json, ProgressBar

log = logging.getLogger(__name__)

LABEL_FIELDS = ("subjects", "subject", "concepts", "tags")


def evaluate(task: Task, labels: Sequence[str]) -> Iterator[Json]:
    """Yields each file's precision, recall and F1."""
    extractor = Extractor.from_options(task.choices.config().options)
    layout = Layout(labels=labels or LABEL_FIELDS).under(task.choices)
    sets = [read_labelled([file], task.on_error, layout, task.encoding) for file in task.files]
    for file, documents in zip(task.files, sets, strict=True):
        with task.bar("Evaluating") as show:
            by_language = subjects.read_judged(extractor, documents, show)
        qualities = [
            quality
            for code, judged in by_language.items()
            for quality in subjects.qualities(extractor.stages.assigner(code), judged)
        ]
        # A document that could not be read counts as wrong.
        qualities += [Quality(0, 0, 0)] * (len(documents) - len(qualities))
        measures = {name: round(value, 2) for name, value in mean(qualities)._asdict().items()}
        yield {"file": str(Path(file)), "documents": len(documents), **measures}


def train(
    documents: Sequence[Labelled], options: Options, seed: int, bar: ProgressBar
) -> tuple[Json, list[subjects.Report]]:
    """Returns the taxonomy trained afresh on the documents, and each language's report."""
    plain = {name: value for name, value in (options.taxonomy or {}).items() if name != "trained"}
    extractor = Extractor.from_options(replace(options, taxonomy=plain))
    with bar("Reading") as show:
        by_language = subjects.read_judged(extractor, documents, show)
    trained, reports = {}, []
    for code, judged in by_language.items():
        if sum(bool(document.subjects) for document in judged) >= subjects.FEWEST_DOCUMENTS:
            assigner = extractor.stages.assigner(code)
            model, report = subjects.train_and_measure(assigner, code, judged, seed)
            trained[code] = model.to_json(assigner.encoder_name)
            reports.append(report)
    if not trained:
        raise EnricherError(
            f"Training needs {subjects.FEWEST_DOCUMENTS} documents of one language with subjects. "
            "Give more."
        )
    for code in by_language.keys() - trained.keys():
        log.warning("There are too few documents in %s, which stays untrained.", code)
    return plain | {"trained": trained}, reports
