"""The command's entry point: gathers the commands and turns errors into exit codes."""

import os
import sys
from typing import Annotated

import typer

from enricher.cli import (
    backfill,
    demo,
    doctor,
    evaluate,
    extract,
    init,
    models,
    remove,
    search,
    serve,
    services,
    status,
    train,
)
from enricher.errors import EnricherError, UsageError
from enricher.logs import printable

app = typer.Typer(
    name="enricher",
    help="Tag Elasticsearch and OpenSearch documents with their keyphrases.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_COMMANDS = {
    "Try it": [demo.demo, extract.extract],
    "Tag an index": [init.init, services.run, services.watch, services.worker, backfill.backfill],
    "Use the tags": [search.search, search.facets, search.clusters, search.expand, serve.serve],
    "Measure": [evaluate.evaluate, train.train],
    "Look after it": [status.status, doctor.doctor, remove.remove],
}
for _panel, _commands in _COMMANDS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)
app.add_typer(models.app, name="models", rich_help_panel="Look after it")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("keyphrase-enricher"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
    # These belong after the command, but people also type them before it.
    url: Annotated[str | None, typer.Option(hidden=True)] = None,
    broker: Annotated[str | None, typer.Option(hidden=True)] = None,
    config: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    given = {"ENRICHER_URL": url, "ENRICHER_BROKER": broker, "ENRICHER_CONFIG": config}
    os.environ.update({name: value for name, value in given.items() if value})


def main() -> None:
    try:
        app()
    except EnricherError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
