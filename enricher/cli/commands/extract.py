"""`enricher extract`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import Connection, Encoding, files_argument, option
from enricher.cli.output import Problems, note, print_lines
from enricher.cli.shaping import ShapingFlags
from enricher.errors import UsageError

Files = Annotated[
    list[Path] | None,
    files_argument(
        "Text, Markdown, HTML, JSON, JSON Lines, CSV or TSV, gzipped or not, or folders of them. "
        "With none, or -, standard input."
    ),
]


def extract(
    flags: ShapingFlags,
    connection: Connection,
    files: Files = None,
    index: Annotated[
        str | None, option("INDEX", "Start from this index's profile, to get its tags.")
    ] = None,
    encoding: Encoding = "UTF-8",
    explain: Annotated[
        bool,
        typer.Option(
            "--explain", help="Add the topics, their graph and why each phrase is listed."
        ),
    ] = False,
    offsets: Annotated[
        bool, typer.Option("--offsets", help="Add where each keyphrase stands in the fields.")
    ] = False,
) -> None:
    """Print each document's keyphrases as a line of JSON, in the order of the input."""
    choices = flags.choices()
    if not files and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("Nothing to read. Name a file or a folder, or pipe text in.")
    profile = app.profiles.profile_of(connection.open()[1], index) if index else None
    with Problems() as problems:
        for results in app.extract.extract(
            files or [], profile, choices, encoding, explain, problems, problems.warn, note, offsets
        ):
            print_lines(results)
