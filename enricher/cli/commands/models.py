"""`enricher models`: install and list language models."""

import sys
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson
from enricher.cli.output import print_json, print_table, say
from enricher.text.models import missing_requirement

group = typer.Typer(no_args_is_help=True)


@group.callback()
def models() -> None:
    """Install and list language models."""


@group.command("install")
def install(
    codes: Annotated[list[str], typer.Argument(metavar="CODE...", help="Such as en, fr or de.")],
) -> None:
    """Download the model of each language, unless it is installed."""
    for model in app.models.install(codes):
        say("{language}: {model} {version} ({license}) in {path}".format_map(model))
        _advise(model)


@group.command("list")
def list_models(as_json: AsJson = False) -> None:
    """Show the installed models."""
    models = app.models.installed()
    if as_json:
        print_json(models)
    elif models:
        print_table(list(models[0]), [list(each.values()) for each in models])
    else:
        print("No model is installed. Run: enricher models install en", file=sys.stderr)
    for model in models:
        _advise(model)


def _advise(model: dict[str, str]) -> None:
    if advice := missing_requirement(model["language"]):
        print(advice, file=sys.stderr)
