"""`enricher serve`."""

import logging
import time
from contextlib import suppress
from typing import Annotated

import typer

from enricher.cli.connection import Connection, stop_on_signals
from enricher.cli.groups import grouped
from enricher.cli.init import ProfileFlags
from enricher.errors import UsageError

log = logging.getLogger(__name__)

Port = Annotated[
    int | None,
    typer.Option(
        "--port", min=0, max=65535, metavar="PORT", help="0 takes a free one.", show_default="8000"
    ),
]
Host = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Where to listen. Anything but loopback needs ENRICHER_TOKEN.",
        show_default="127.0.0.1",
    ),
]
Processes = Annotated[int, typer.Option(min=1, metavar="N", help="Extraction processes.")]


@grouped
def serve(
    flags: ProfileFlags,
    connection: Connection,
    host: Host = None,
    port: Port = None,
    workers: Processes = 2,
) -> None:
    """Serve the HTTP API and the page, until stopped.

    The options that shape extraction are for requests that name no index.
    """
    if flags.target_field:
        raise UsageError(
            "--target-field belongs to an index's profile. Give it to `enricher init`."
        )
    stop_on_signals()
    with suppress(KeyboardInterrupt):
        from enricher.engine.cluster import connect
        from enricher.enrichment.profile import Profile
        from enricher.options import Options
        from enricher.text.fields import DEFAULT_FIELDS
        from enricher.text.models import resolve_languages
        from enricher.web.server import access_for, listen, serving, url_of

        settings = connection.settings(http_host=host)
        access = access_for(settings)
        chosen = flags.choices()
        options = resolve_languages(chosen.options(Options()))
        default = Profile("", "", chosen.fields or DEFAULT_FIELDS, options, chosen.language_field)
        with listen(access, settings.http_port if port is None else port) as listener:
            cluster = connect(settings) if settings.url or settings.cloud_id else None
            if cluster is None:
                log.info("No cluster is set, so this server only extracts. To search, give --url.")

            from enricher.web.app import application

            app = application(settings, access, cluster, default, workers)
            with serving(app, listener) as check:
                log.info("Serving the page and the API at %s", url_of(listener))
                while True:
                    check()
                    time.sleep(1)
    log.info("Stopped.")
