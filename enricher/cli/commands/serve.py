"""`enricher serve`."""

from typing import Annotated

import typer

from enricher.cli.flags import Connection, Port, option
from enricher.cli.shaping import ProfileFlags
from enricher.errors import UsageError
from enricher.process import until_stopped

Host = Annotated[
    str | None,
    option("ADDRESS", "Where to listen. Anything but loopback needs ENRICHER_TOKEN.", "127.0.0.1"),
]
Processes = Annotated[int, typer.Option(min=1, metavar="N", help="Extraction processes.")]


def serve(
    flags: ProfileFlags,
    connection: Connection,
    host: Host = None,
    port: Port = None,
    workers: Processes = 2,
    edit: Annotated[
        bool, typer.Option("--edit", help="Let the page and the API change vocabularies.")
    ] = False,
) -> None:
    """Serve the HTTP API and the page, until stopped.

    The options that shape extraction are for requests that name no index.
    """
    for name in filter(vars(flags).get, ("target_field", "learn", "themes", "tags_from")):
        flag = f"--{name.replace('_', '-')}"
        raise UsageError(f"{flag} belongs to an index's profile. Give it to `enricher init`.")
    with until_stopped():
        from enricher.web import service  # FastAPI is slow to import.

        service.serve(
            connection.settings(http_host=host), port, flags.choices().config(), workers, edit
        )
