"""The command's entry point: gathers the commands and turns errors into exit codes."""

import sys

import typer

from enricher.errors import EnricherError, UsageError

app = typer.Typer(
    name="enricher",
    help="Tag Elasticsearch and OpenSearch documents with their keyphrases.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    try:
        app()
    except EnricherError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
