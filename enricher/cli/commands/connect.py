"""`enricher connect`."""

from typing import Annotated

import typer

from enricher import app
from enricher.cli.commands.search import ExpansionFlags
from enricher.cli.flags import Connection, DryRun, IndexName, option
from enricher.cli.output import say
from enricher.errors import UsageError
from enricher.process import stop_on_signals
from enricher.search.expanding import Expanding


def connect(
    index: IndexName,
    expanding: ExpansionFlags,
    connection: Connection,
    service: Annotated[
        str | None, option("URL", "Where the cluster's nodes reach `enricher serve`.")
    ] = None,
    trust_service: Annotated[
        bool,
        typer.Option(
            "--trust-service", help="Change the cluster's settings, so that it may call that URL."
        ),
    ] = False,
    default: Annotated[
        bool | None,
        typer.Option(
            "--default/--no-default",
            help="Make the ingest pipeline the index's default.",
            show_default="only if it has a pipeline already",
        ),
    ] = None,
    ignore_aliases: Annotated[
        bool,
        typer.Option(
            "--ignore-aliases", help="No search of a filtered alias will name the search pipeline."
        ),
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take away what was set up.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Have OpenSearch tag and expand through its own pipelines. Safe to repeat.

    It needs the ML Commons plugin, and ENRICHER_TOKEN if the service has one.
    """
    from enricher.connect.changes import Changes  # The engines' clients are slow to import.

    stop_on_signals()
    if undo:
        app.connect.undo(Changes(connection.open()[1], say, dry_run), index)
        return
    if service is None:
        raise UsageError("Name the address of `enricher serve` with --service, or pass --undo.")
    address, options = app.connect.checked_service(service), expanding.arguments()
    Expanding(**options)  # It refuses a wrong value.
    options |= {"ignore_aliases": True} if ignore_aliases else {}
    settings, cluster = connection.open()
    token = settings.token.get_secret_value().strip() if settings.token else None
    wishes = app.connect.Wishes(address, token, trust_service, default, options)
    app.connect.connect(Changes(cluster, say, dry_run), index, wishes)
