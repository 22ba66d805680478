"""`enricher remove`."""

import sys
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import Connection, IgnoreVersions, IndexName
from enricher.cli.output import progress, say
from enricher.errors import EnricherError
from enricher.process import stop_on_signals


def remove(
    index: IndexName,
    connection: Connection,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    keep_fields: Annotated[
        bool, typer.Option("--keep-fields", help="Remove only the profile; leave the documents.")
    ] = False,
    ignore_versions: IgnoreVersions = None,
) -> None:
    """Stop tagging an index, and take the keyphrases out of its documents."""
    stop_on_signals()
    _, cluster = connection.open()
    removal = app.remove.plan(cluster, index, keep_fields, bool(ignore_versions))
    profile = removal.profile
    what = f"the profile of {profile.name!r}"
    if not keep_fields:
        what += f", and {' and '.join(profile.output.names)} from {removal.documents:,} documents"
    if removal.connected:
        what += ", and what `enricher connect` set up"
    if not yes:
        print(f"Remove {what}? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise EnricherError("Nothing was removed. Answer y, or pass --yes.")
    for name in removal.connected:
        app.connect.switch_off(cluster, name, say)
    with progress("Cleared") as show:
        cleared = app.remove.remove(cluster, removal, show)
    if keep_fields:
        say(f"Removed the profile of {profile.name!r}. Its documents keep their tags.")
    else:
        say(f"Removed the profile of {profile.name!r}, and our fields from {cleared:,} documents.")
