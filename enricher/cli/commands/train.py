"""`enricher train`."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson, Connection, Encoding, LabelsField, files_argument, option
from enricher.cli.output import Problems, print_json, print_table, progress
from enricher.cli.shaping import TextFlags, split_names
from enricher.errors import UsageError
from enricher.options import MAX_SUBJECTS
from enricher.types import Json

log = logging.getLogger(__name__)

Files = Annotated[
    list[Path] | None,
    files_argument(
        "Tagged documents in JSON, JSON Lines, CSV or TSV, gzipped or not; - is standard input."
    ),
]


def train(
    flags: TextFlags,
    connection: Connection,
    files: Files = None,
    index: Annotated[str | None, option("NAME", "Read this index instead of files.")] = None,
    labels: LabelsField = None,
    sample: Annotated[
        int, typer.Option(min=1, metavar="N", help="Use at most about this many documents.")
    ] = 3000,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write the result, for --scorer or --taxonomy."
        ),
    ] = None,
    save: Annotated[
        bool, typer.Option("--save", help="Save it with the profile of --index, for every worker.")
    ] = False,
    seed: Annotated[
        int,
        typer.Option(min=0, max=2**31, metavar="N", help="Decides what is held out, and the fit."),
    ] = 0,
    encoding: Encoding = "UTF-8",
    as_json: AsJson = False,
) -> None:
    """Fit a scorer, or with --taxonomy its subjects, to your own tagged documents."""
    if bool(files) == bool(index):
        raise UsageError("Name either files of tagged documents, or an index with --index.")
    if save and not index:
        raise UsageError(
            "--save needs --index. For files, use --output FILE, and then: "
            "enricher init INDEX --scorer FILE"
        )
    with Problems(partial(log.error, "%s")) as problems:
        named = split_names(labels, "--labels")
        training = app.train.Training(flags.choices(), named, sample, seed, output, problems)
        training.check(files or [])
        if index:
            _, cluster = connection.open()
            documents, options = training.read_index(cluster, index, save)
        else:
            connection.settings()
            documents, options = training.read_files(files or [], encoding)
        fitted, rows = training.fit(documents, options, progress)
        _print(rows, MAX_SUBJECTS if training.option == "taxonomy" else options.top, as_json)
        training.keep(fitted, (cluster, index) if index and save else None)


def _print(rows: Sequence[Json], top: int, as_json: bool) -> None:
    if as_json:
        rounded = [{k: round(v, 2) if type(v) is float else v for k, v in r.items()} for r in rows]
        print_json({"top": top, "results": rounded})
        return
    columns = {
        "language": ("language", "{}"),
        "documents": ("documents", "{:,}"),
        "held_out": ("held out", "{:,}"),
        "labels_found": ("labels found", "{:.0f}%"),
        "shipped": (f"shipped F1@{top}", "{:.1f}"),
        "trained": (f"trained F1@{top}", "{:.1f}"),
        "gain": ("gain", "{:+.1f}"),
    }
    shown = {name: each for name, each in columns.items() if name in rows[0]}
    cells = ([form.format(row[name]) for name, (_, form) in shown.items()] for row in rows)
    print_table([heading for heading, _ in shown.values()], cells)
