"""`enricher models`: install and list language models."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import AsJson
from enricher.cli.output import print_json, print_table, say
from enricher.text.models import installed_models, missing_requirement

group = typer.Typer(no_args_is_help=True)


@group.callback()
def models() -> None:
    """Install and list language models."""


@group.command("install")
def install(
    codes: Annotated[list[str], typer.Argument(metavar="CODE...", help="Such as de or es.")],
) -> None:
    """Download each language's spaCy model; with the extra `meaning`, its encoder too."""
    for model in app.models.install(codes):
        say("{language}: {model} {version} ({license}) in {path}".format_map(model))
        if installed_models()[code := model["language"]] != Path(model["path"]):
            variable = f"ENRICHER_MODEL_{code.upper()}"
            print(
                f"Our own tagger stays in use, unless {variable} names that folder.",
                file=sys.stderr,
            )
        _advise(model)


@group.command("list")
def list_models(as_json: AsJson = False) -> None:
    """Show the installed models."""
    models = app.models.installed()
    if as_json:
        print_json(models)
    else:
        print_table(list(models[0]), [list(each.values()) for each in models])
    for model in models:
        _advise(model)


def _advise(model: dict[str, str]) -> None:
    if advice := missing_requirement(model["language"]):
        print(advice, file=sys.stderr)
