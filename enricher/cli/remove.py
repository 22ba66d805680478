"""`enricher remove`."""

import sys
from typing import Annotated

import typer

from enricher.cli.connection import Connection, IndexName, stop_on_signals
from enricher.cli.groups import grouped
from enricher.cli.output import progress, say
from enricher.errors import EnricherError


@grouped
def remove(
    index: IndexName,
    connection: Connection,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    keep_fields: Annotated[
        bool, typer.Option("--keep-fields", help="Remove only the profile; leave the documents.")
    ] = False,
) -> None:
    """Stop tagging an index, and take the keyphrases out of its documents."""
    from enricher.pipeline import remove as removing
    from enricher.pipeline.clock import SystemClock

    stop_on_signals()
    _, cluster = connection.open()
    removal = removing.plan(cluster, index, keep_fields)
    profile = removal.profile
    what = f"the profile of {profile.name!r}"
    if not keep_fields:
        what += (
            f", and {profile.target} and {profile.meta_field} from {removal.documents:,} documents"
        )
    if not yes:
        print(f"Remove {what}? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise EnricherError("Nothing was removed. Answer y, or pass --yes.")
    cleared = 0
    with progress("Cleared") as show:

        def advance(count: int) -> None:
            nonlocal cleared
            cleared += count
            show(cleared, max(cleared, removal.documents))

        removing.remove(cluster, SystemClock(), removal, advance)
    say(f"Removed the profile of {profile.name!r}, and our fields from {cleared:,} documents.")
