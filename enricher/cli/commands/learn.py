"""`enricher learn`."""

from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson, Connection, DryRun, IndexName
from enricher.cli.output import print_json, print_learnt, print_preview, say
from enricher.cli.shaping import LearningFlags


def learn(
    index: IndexName,
    flags: LearningFlags,
    connection: Connection,
    sample: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Documents to read, at most.", show_default="20,000"),
    ] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Drop what was learnt instead.")] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Learn an index's boilerplate, shared keys, subjects and themes, for better facets."""
    choices = flags.choices()
    report = app.learn.learn(connection.open()[1], index, sample, forget, dry_run, choices)
    if as_json:
        print_json(report)
        return
    if not forget:
        print_learnt(report)
    if dry_run:
        print_preview(report)
    else:
        say(
            f"That leaves {report['stale']:,} documents stale. "
            f"Run: enricher backfill '{report['profile']}'"
        )
