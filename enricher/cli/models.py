"""`enricher models`: install and list language models."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from enricher.errors import UsageError
from enricher.text.models import (
    LANGUAGE_NAMES,
    installed_models,
    missing_requirement,
    unknown_language,
)

app = typer.Typer(help="Install and list language models.", no_args_is_help=True)


@app.command("install")
def install(
    codes: Annotated[list[str], typer.Argument(metavar="CODE...", help="Such as en, fr or de.")],
) -> None:
    """Download the model of each language, unless it is installed."""
    from enricher.local.models import install_model

    codes = list(dict.fromkeys(code.lower() for code in codes))
    known = {*LANGUAGE_NAMES, *installed_models()}
    if unknown := [code for code in codes if code not in known]:
        raise UsageError(unknown_language(unknown[0]))
    for code in codes:
        model = _describe(code, install_model(code))
        print(
            f"{code}: {model['model']} {model['version']} ({model['license']}) in {model['path']}"
        )
        if advice := missing_requirement(code):
            print(advice, file=sys.stderr)


@app.command("list")
def list_models(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Show the installed models."""
    models = [_describe(code, folder) for code, folder in installed_models().items()]
    if as_json:
        print(json.dumps(models, indent=2))
    elif models:
        _print_table(models)
    else:
        print("No model is installed. Run: enricher models install en", file=sys.stderr)
    for model in models:
        if advice := missing_requirement(model["language"]):
            print(advice, file=sys.stderr)


def _describe(code: str, folder: Path) -> dict[str, str]:
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
    except (OSError, ValueError):
        meta = {}
    return {
        "language": code,
        "model": f"{meta.get('lang', code)}_{meta['name']}" if "name" in meta else folder.name,
        "version": meta.get("version") or "unknown",
        "license": meta.get("license") or "unknown",
        "path": str(folder),
    }


def _print_table(models: list[dict[str, str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    table = Table(*(Column(name, overflow="fold") for name in models[0]), box=None, pad_edge=False)
    for model in models:
        table.add_row(*model.values())
    Console(markup=False, width=None if sys.stdout.isatty() else 10_000).print(table)
