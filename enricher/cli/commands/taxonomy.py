"""`enricher taxonomy`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson, Connection, IndexName
from enricher.cli.output import print_json, print_table, say
from enricher.errors import UsageError

Action = StrEnum("Action", "list export")


def taxonomy(
    index: IndexName,
    connection: Connection,
    action: Annotated[Action, typer.Argument(metavar="[ACTION]", show_default=False)] = Action.list,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", show_default=False)] = None,
    as_json: AsJson = False,
) -> None:
    """List an index's subjects, or write them to a file that --taxonomy takes back.

    \b
    list                      show each subject's id, label and parents
    export FILE               write a .csv file, or SKOS in a .ttl file
    """
    if (action == "export") != bool(file):
        raise UsageError(f"Write: enricher taxonomy INDEX {action}{'' if file else ' FILE'}.")
    _, cluster = connection.open()
    if file:
        app.taxonomy.export(cluster, index, file)
        return
    subjects = app.taxonomy.listed(cluster, index)
    if as_json:
        print_json({"subjects": subjects})
    elif subjects:
        rows = ([each["id"], each["label"], ", ".join(each["parents"])] for each in subjects)
        print_table(["id", "label", "parents"], rows)
    else:
        say("There are no subjects.")
