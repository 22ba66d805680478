"""The command's entry point: gathers the commands and turns errors into exit codes."""

import os
import sys
from collections.abc import Callable
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from enricher.cli.commands import (
    backfill,
    connect,
    demo,
    discovery,
    doctor,
    evaluate,
    extract,
    init,
    learn,
    models,
    remove,
    search,
    serve,
    services,
    status,
    synonyms,
    taxonomy,
    train,
    vocabulary,
)
from enricher.cli.groups import grouped
from enricher.errors import EnricherError
from enricher.forking import spreading_over
from enricher.logs import start_logging
from enricher.process import report, tune

_SECTIONS: dict[str, list[Callable[..., None]]] = {
    "Try it": [demo.demo, extract.extract],
    "Tag an index": [
        init.init,
        services.run,
        services.watch,
        services.worker,
        backfill.backfill,
        connect.connect,
    ],
    "Improve the tags": [learn.learn, vocabulary.vocabulary, taxonomy.taxonomy],
    "Use the tags": [
        search.search,
        search.facets,
        search.themes,
        search.clusters,
        search.expand,
        discovery.similar,
        discovery.trends,
        discovery.complete,
        synonyms.synonyms,
        serve.serve,
    ],
    "Measure": [evaluate.evaluate, train.train],
    "Look after it": [status.status, doctor.doctor, remove.remove, models.models],
}


class _Sectioned(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, commands in _SECTIONS.items():
            names = [each.__name__ for each in commands]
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

app.add_typer(models.group, name="models")
for _command in chain.from_iterable(_SECTIONS.values()):
    if _command is not models.models:
        app.command()(grouped(_command))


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
    tune()
    # Until a command reads the settings. A warning may quote a file, controls and all.
    start_logging(level="warning")
    try:
        with spreading_over(None):
            app()
    except EnricherError as error:
        sys.exit(report(error))
