"""`enricher evaluate`."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson, Connection, Encoding, LabelsField, files_argument, option
from enricher.cli.output import Problems, print_json, print_table, progress, say
from enricher.cli.shaping import SHIPPED, ShapingFlags, split_names
from enricher.evaluation.contenders import ABLATIONS, ALL, Contender, contenders
from enricher.logs import start_logging
from enricher.methods import METHODS
from enricher.options import MAX_SUBJECTS, SELECTIONS
from enricher.process import stop_on_signals
from enricher.types import Json

if TYPE_CHECKING:
    from enricher.engine.cluster import Cluster
    from enricher.settings import Settings

log = logging.getLogger(__name__)

Files = Annotated[
    list[Path],
    files_argument(
        "Labelled documents in JSON, JSON Lines, CSV or TSV, gzipped or not. Each file or "
        "folder is measured by itself; - is standard input. A BEIR folder measures query "
        "expansion, and documents with a `label` measure clusters, and with --learn themes too.",
        "FILE...",
    ),
]


@dataclass(frozen=True)
class ComparingFlags(ShapingFlags):
    """The shaping flags, with lists of methods and rules in place of one."""

    method: Annotated[
        str | None,
        option(
            "A,B",
            f"The methods to compare, or {ALL}. For evaluation only: {', '.join(ABLATIONS)}.",
            ", ".join(METHODS),
        ),
    ] = None
    selection: Annotated[
        str | None,
        option(
            "A,B",
            f"The selection rules to compare: {', '.join(SELECTIONS)}, or {ALL}.",
            SELECTIONS[0],
        ),
    ] = None

    def contenders(self) -> list[Contender]:
        methods = split_names(self.method, "--method")
        rules = split_names(self.selection, "--selection")
        return contenders(methods, rules, own_scorer=self.scorer not in (None, SHIPPED))


def evaluate(
    files: Files,
    flags: ComparingFlags,
    connection: Connection,
    labels: LabelsField = None,
    classes: Annotated[
        str | None,
        option(
            "NAME",
            "Measure clusters and themes against the class in this field.",
            "label, in a file without keyphrases",
        ),
    ] = None,
    analyzer: Annotated[
        str, option("NAME", "The engine's analyzer for a BEIR folder's text.")
    ] = "english",
    facets: Annotated[
        bool,
        typer.Option(
            "--facets",
            help="Measure the facets, which needs no labels. Where documents have `tags`, also "
            "measure how well keyphrases and subjects agree with those. --tags-from implies it.",
        ),
    ] = False,
    encoding: Encoding = "UTF-8",
    as_json: AsJson = False,
) -> None:
    """Measure the methods' F1 side by side, subjects, facets, themes, clusters or expansion."""
    facets = facets or bool(flags.tags_from) or flags.taxonomy == "auto"
    if flags.taxonomy not in (None, "none") and not facets:
        with Problems() as problems:
            task = app.evaluate_search.Task(files, flags.choices(), encoding, problems, progress)
            _print_subjects(
                list(app.subjects.evaluate(task, split_names(labels, "--labels"))), as_json
            )
        return
    measure = (
        "facets" if facets else app.evaluate.measure_for(files, classes, bool(labels), encoding)
    )
    with Problems() as problems:
        if measure == "keyphrases":
            choices = replace(flags, method=None, selection=None).choices()
            top, named = choices.config().options.top, split_names(labels, "--labels")
            results = app.evaluate.keyphrases(
                files, flags.contenders(), choices, named, encoding, problems, progress
            )
            _print_keyphrases(list(results), top, as_json)
            return
        task = app.evaluate_search.Task(files, flags.choices(), encoding, problems, progress)
        if measure == "facets":
            rows = list(app.evaluate_facets.facets(task, split_names(labels, "--labels")))
            print_json({"results": rows}) if as_json else _print_facets(rows)
        elif measure == "expansion":
            rows = list(app.evaluate_search.expansion(task, analyzer, _cluster(connection)))
            print_json({"results": rows}) if as_json else _print_expansion(rows)
        else:
            rows = list(app.evaluate_search.clusters(task, classes))
            print_json({"results": rows}) if as_json else _print_clusters(rows)


@contextmanager
def _cluster(connection: Connection) -> Iterator[tuple["Settings", "Cluster"]]:
    """Yields the cluster that --url or --config names, or else a private one.

    One that is set in the environment is not used, as it may be for production.
    """
    stop_on_signals()
    if connection.url or connection.config:
        yield connection.open()
        return
    start_logging()
    log.info("Starting a private OpenSearch. To use a cluster of yours instead, give --url.")
    with app.connection.private_cluster() as private:
        yield private


def _print_keyphrases(rows: Sequence[tuple[Contender, Json]], top: int, as_json: bool) -> None:
    if as_json:
        print_json({"top": top, "results": [row for _, row in rows]})
    else:
        measures = ("precision", "recall", "f1")
        print_table(
            ["file", "documents", "method", *(f"{m}@{top}" for m in ("P", "R", "F1"))],
            (
                [
                    row["file"],
                    row["documents"],
                    contender.name,
                    *(f"{row[m]:.1f}" for m in measures),
                ]
                for contender, row in rows
            ),
        )


def _print_subjects(rows: Sequence[Json], as_json: bool) -> None:
    if as_json:
        print_json({"top": MAX_SUBJECTS, "results": rows})
    else:
        print_table(
            ["file", "documents", *(f"{m}@{MAX_SUBJECTS}" for m in ("P", "R", "F1"))],
            (
                [r["file"], r["documents"], *(f"{r[m]:.1f}" for m in ("precision", "recall", "f1"))]
                for r in rows
            ),
        )


def _print_expansion(rows: Sequence[Json]) -> None:
    def compared(row: Json, name: str) -> list[str]:
        plain, expanded = row["plain"][name], row["expanded"][name]
        return [f"{plain:.3f}", f"{expanded:.3f}", f"{expanded / plain - 1:+.1%}" if plain else "-"]

    print_table(
        ["folder", "queries", "MAP@1000", "expanded", "gain", "nDCG@10", "expanded", "gain"],
        ([r["file"], r["queries"], *compared(r, "map"), *compared(r, "ndcg")] for r in rows),
    )


def _print_clusters(rows: Sequence[Json]) -> None:
    counts = ["file", "documents", "classes", "draws"]
    print_table(
        [*counts, "NMI", "clusters found"],
        ([*(r[name] for name in counts), f"{r['nmi']:.3f}", f"{r['clusters']:.1f}"] for r in rows),
    )
    if themes := [(row["file"], row["themes"]) for row in rows if "themes" in row]:
        say("")
        print_table(
            ["file", "themes", "AMI", "with no theme"],
            ([file, t["themes"], f"{t['ami']:.3f}", f"{t['without']:.1f}%"] for file, t in themes),
        )


def _print_facets(rows: Sequence[Json]) -> None:
    print_table(
        ["file", "documents", "tags shared", "reach of 50 facets", "title subjects tagged"],
        (
            [r["file"], r["documents"], *(f"{r[m]:.1f}%" for m in ("shared", "reach", "found"))]
            for r in rows
        ),
    )
    for row in rows:
        say(f"{row['file']}: " + ", ".join(f"{label} ({count:,})" for label, count in row["top"]))
    measures = ("f1", "real", "found", "right", "reach")
    agreeing = [
        [row["file"], field, a["documents"], a["distinct"], *(f"{a[m]:.1f}" for m in measures)]
        for row in rows
        for field, a in row.get("agreement", {}).items()
    ]
    if agreeing:
        say("")
        print_table(
            ["file", "beside its tags", "documents", "values", "F1@3", *measures[1:]], agreeing
        )
