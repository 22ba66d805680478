"""`enricher init`."""

from dataclasses import replace
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson, Connection, IgnoreVersions, IndexName
from enricher.cli.output import print_json, say
from enricher.cli.shaping import ProfileFlags


def init(
    index: IndexName,
    flags: ProfileFlags,
    connection: Connection,
    ingest_only: Annotated[
        bool | None,
        typer.Option(
            "--ingest-only/--no-ingest-only",
            help="Never update this index: its documents are tagged before they are indexed.",
            show_default=False,
        ),
    ] = None,
    ignore_versions: IgnoreVersions = None,
    recount: Annotated[
        bool, typer.Option("--recount", help="Take the word counts from a new sample of the index.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check an index, add the mapping and save its profile. Safe to repeat."""
    choices = replace(
        flags.choices(),
        ingest_only=ingest_only,
        ignore_versions=ignore_versions,
        recount=recount,
        afresh=True,
    )
    _, cluster = connection.open()
    summary = app.profiles.summary(cluster, app.profiles.set_up(cluster, index, choices))
    if as_json:
        print_json(summary)
        return
    for name, value in summary.items():
        say(f"{name:<10} {', '.join(value) if isinstance(value, list) else value}")
