"""The command's entry point: gathers the commands and turns errors into exit codes."""

import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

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

_SECTIONS = {
    "Try it": ("demo", "extract"),
    "Tag an index": ("init", "run", "watch", "worker", "backfill"),
    "Use the tags": ("search", "facets", "clusters", "expand", "serve"),
    "Measure": ("evaluate", "train"),
    "Look after it": ("status", "doctor", "remove", "models"),
}


class _Sectioned(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in _SECTIONS.items():
            summaries = [(self.commands[name].help or "").split("\n\n")[0] for name in names]
            with formatter.section(title):
                formatter.write_dl(list(zip(names, summaries, strict=True)))


app = typer.Typer(
    name="enricher",
    help="Tag Elasticsearch and OpenSearch documents with their keyphrases.",
    cls=_Sectioned,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    # Help in rich's boxes takes twice as long to appear.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for _command in (
    *(demo.demo, extract.extract),
    *(init.init, services.run, services.watch, services.worker, backfill.backfill),
    *(search.search, search.facets, search.clusters, search.expand, serve.serve),
    *(evaluate.evaluate, train.train, status.status, doctor.doctor, remove.remove),
):
    app.command()(_command)
app.add_typer(models.app, name="models")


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
