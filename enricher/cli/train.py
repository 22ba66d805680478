"""`enricher train`: fits a scorer to the user's own tagged documents."""

import logging
import os
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from enricher.cli import options
from enricher.cli.connection import AsJson, Connection
from enricher.cli.groups import grouped
from enricher.cli.init import ProfileFlags, set_up
from enricher.cli.output import print_json, print_table, progress
from enricher.errors import UsageError
from enricher.evaluation.datasets import LABEL_FIELDS, Labelled, Layout, read_labelled
from enricher.files.scorers import write_scorer
from enricher.options import Options

if TYPE_CHECKING:
    from enricher.engine.cluster import Cluster
    from enricher.evaluation.training import Report
    from enricher.pipeline.setup.init import Choices

log = logging.getLogger(__name__)

Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FILE]...",
        help="Tagged documents in JSON, JSON Lines, CSV or TSV, gzipped or not; - is standard "
        "input.",
        show_default=False,
        readable=False,
    ),
]
OnError = Callable[[str], None]


@dataclass(frozen=True)
class Source:
    index: Annotated[
        str | None,
        typer.Option("--index", metavar="INDEX", help="Read this index instead of files."),
    ] = None
    labels: Annotated[
        str | None,
        typer.Option(
            metavar="FIELD",
            help="The field that holds your tags.",
            show_default=", ".join(LABEL_FIELDS),
        ),
    ] = None
    sample: Annotated[
        int, typer.Option(min=1, metavar="N", help="Use at most about this many documents.")
    ] = 3000
    fields: options.Fields = None
    language: options.Language = None
    languages: options.Languages = None
    language_field: options.LanguageField = None
    vocabulary: options.VocabularyFile = None
    encoding: options.Encoding = "UTF-8"

    def choices(self) -> "Choices":
        return ProfileFlags(
            fields=self.fields,
            language=self.language,
            languages=self.languages,
            language_field=self.language_field,
            vocabulary=self.vocabulary,
        ).choices()


@dataclass(frozen=True)
class Destination:
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the scorer, for --scorer."),
    ] = None
    save: Annotated[
        bool, typer.Option("--save", help="Save it with the profile of --index, for every worker.")
    ] = False


@grouped
def train(
    source: Source,
    destination: Destination,
    connection: Connection,
    files: Files = None,
    seed: Annotated[
        int,
        typer.Option(min=0, max=2**31, metavar="N", help="Decides what is held out, and the fit."),
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Fit a scorer to your own tagged documents, and report its gain on a held-out part."""
    _check(files or [], source, destination)

    from enricher.evaluation import training
    from enricher.evaluation.fitting import require_scikit_learn
    from enricher.extraction.scoring.scorer import scorers_to_json

    require_scikit_learn()
    problems: list[str] = []

    def on_error(message: str) -> None:
        problems.append(message)
        log.error("%s", message)

    cluster = None
    if source.index:
        _, cluster = connection.open()
        documents, chosen = _from_index(cluster, source.index, source, destination.save, on_error)
    else:
        connection.settings()
        documents, chosen = _from_files(files or [], source, seed, on_error)
    with progress("Tagging") as show:
        scorers, reports = training.train(documents, chosen, seed, show)
    scorer = scorers_to_json(scorers)
    _print(reports, chosen.top, as_json)
    if destination.output:
        write_scorer(destination.output, scorer)
        log.info("Wrote %s. Use it with --scorer.", destination.output)
    if destination.save and cluster and source.index:
        _save(cluster, source.index, source.choices(), scorer)
    if not (destination.output or destination.save):
        log.info("The scorer was not kept. Keep it with --output FILE, or --index INDEX --save.")
    if problems:
        raise typer.Exit(1)


def _check(files: Sequence[Path], source: Source, destination: Destination) -> None:
    """A mistake should not wait until the work is done."""
    if bool(files) == bool(source.index):
        raise UsageError("Name either files of tagged documents, or an index with --index.")
    if source.labels is not None and not options.split_names(source.labels):
        raise UsageError("--labels is empty. Name the field of your tags, such as --labels tags.")
    if destination.save and not source.index:
        raise UsageError(
            "--save needs --index. For files, use --output FILE, and then: "
            "enricher init INDEX --scorer FILE"
        )
    if output := destination.output:
        is_file = output.parent.is_dir() and not output.is_dir()
        if not (is_file and os.access(output if output.exists() else output.parent, os.W_OK)):
            raise UsageError(f"Cannot write {output}. Name a file in a folder you can write to.")
        if output.resolve() in map(Path.resolve, files):
            raise UsageError(f"--output would overwrite the input {output}. Name another file.")


def _layout(usual: Layout, choices: "Choices") -> Layout:
    language = choices.language_field or usual.language
    return replace(usual, fields=choices.fields or usual.fields, language=language)


def _from_files(
    files: Sequence[Path], source: Source, seed: int, on_error: OnError
) -> tuple[list[Labelled], Options]:
    choices = source.choices()
    chosen = choices.options(Options())
    layout = _layout(Layout(labels=options.split_names(source.labels) or LABEL_FIELDS), choices)
    documents = read_labelled(files, on_error, layout, source.encoding)
    if len(documents) > source.sample:
        log.info("Using %d of %d documents; see --sample.", source.sample, len(documents))
        documents = random.Random(seed).sample(documents, source.sample)
    return documents, chosen


def _from_index(
    cluster: "Cluster", name: str, source: Source, save: bool, on_error: OnError
) -> tuple[list[Labelled], Options]:
    from enricher.evaluation.training_index import layout_of, profile_of, sample_labelled
    from enricher.pipeline.setup import init

    choices = source.choices()
    profile = init.plan(cluster, name, choices).profile if save else profile_of(cluster, name)
    chosen = choices.options(profile.options if profile else Options())
    if save and chosen.method != "topicrank-plus":
        raise UsageError(
            f"{name!r} is tagged by {chosen.method}, which uses no scorer. First run: "
            f"enricher init '{name}' --method topicrank-plus"
        )
    layout = _layout(layout_of(profile, options.split_names(source.labels)), choices)
    return sample_labelled(cluster, name, layout, source.sample, on_error), chosen


def _save(cluster: "Cluster", name: str, choices: "Choices", scorer: dict[str, Any]) -> None:
    from enricher.pipeline.setup import init

    scored = replace(choices, options=lambda saved: replace(choices.options(saved), scorer=scorer))
    set_up(cluster, init.plan(cluster, name, scored))
    log.info("Saved the scorer. To go back to ours: enricher init '%s' --scorer shipped", name)


def _print(reports: Sequence["Report"], top: int, as_json: bool) -> None:
    rows = [asdict(each) | {"gain": each.gain} for each in reports]
    if as_json:
        rounded = [{k: round(v, 2) if type(v) is float else v for k, v in r.items()} for r in rows]
        print_json({"top": top, "results": rounded})
    else:
        measures = (f"shipped F1@{top}", f"trained F1@{top}", "gain")
        print_table(
            ["language", "documents", "held out", "labels found", *measures], map(_cells, reports)
        )
    for report in reports:
        if report.gain <= 0:
            log.warning(
                "In %s the new scorer did no better than the default. More documents may help.",
                report.language,
            )


def _cells(report: "Report") -> list[object]:
    counts = (report.documents, report.held_out, f"{report.labels_found:.0f}%")
    scores = (f"{report.shipped:.1f}", f"{report.trained:.1f}", f"{report.gain:+.1f}")
    return [report.language, *counts, *scores]
