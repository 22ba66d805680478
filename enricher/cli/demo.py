"""`enricher demo`: the whole pipeline on a private OpenSearch."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.resources import as_file, files
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enricher.cli import options
from enricher.cli.connection import Workers, stop_on_signals
from enricher.cli.groups import grouped
from enricher.cli.init import ProfileFlags
from enricher.cli.output import print_table, progress, say
from enricher.errors import EnricherError
from enricher.logs import start_logging

if TYPE_CHECKING:
    from enricher.files import Document
    from enricher.pipeline.showcase import Showcase

log = logging.getLogger(__name__)

_MOST_PRINTED = 100
_FACETS = 20
_LOOKED_AT_FIRST = 1000


@grouped
def demo(
    flags: ProfileFlags,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Your own documents, as `extract` reads them. By default, sixty samples.",
            show_default=False,
        ),
    ] = None,
    keep: Annotated[bool, typer.Option("--keep", help="Stay up until Ctrl-C.")] = False,
    workers: Workers = 2,
    encoding: options.Encoding = "UTF-8",
) -> None:
    """Start a private OpenSearch, index some documents, and show their tags."""
    from enricher.broker.own_workers import own_workers
    from enricher.local.models import install_model
    from enricher.local.opensearch import private_node
    from enricher.options import Options
    from enricher.pipeline.showcase import Showcase
    from enricher.text.fields import DEFAULT_FIELDS

    stop_on_signals()
    start_logging()
    choices = flags.choices()
    fields = choices.fields or DEFAULT_FIELDS
    problems: list[str] = []
    with as_file(files("enricher.local") / "data/samples.jsonl") as samples:
        stated = [flags.language_field] if flags.language_field else []
        documents = _read(paths or [samples], fields, stated, encoding, problems)
        wanted = choices.options(Options())
        for code in dict.fromkeys(["en", wanted.language, *wanted.languages]):
            if code != "auto":
                install_model(code)
        log.info("Starting a private OpenSearch.")
        with private_node() as node:
            showcase = Showcase(node.url, choices)
            with own_workers(showcase.settings, workers, [showcase.profile]) as queue:
                queue.keep_running()
                with progress("Tagged") as show:
                    showcase.tag(queue, documents, show, problems.append)
                _print(showcase)
                for problem in problems:
                    log.error("%s", problem)
                if keep:
                    log.info("Still tagging %s/%s. Ctrl-C ends the demo.", node.url, showcase.index)
                    with suppress(KeyboardInterrupt):
                        showcase.keep_tagging(queue, queue.keep_running)
    if problems:
        raise typer.Exit(1)


def _read(
    paths: Sequence[Path],
    fields: Sequence[str],
    also: Sequence[str],
    encoding: str,
    problems: list[str],
) -> Iterator["Document"]:
    """Looks at the first documents at once, so that a wrong file fails before any download."""
    from enricher.files import read_documents
    from enricher.text.fields import has_field, text_fields

    documents = read_documents(paths, problems.append, encoding=encoding, fields=(*fields, *also))
    first = list(islice(documents, _LOOKED_AT_FIRST))
    if not first:
        raise EnricherError(
            problems[0] if problems else "The files hold no documents. Name others."
        )
    if not any(has_field(each.source, field) for each in first for field in fields):
        others = sorted({name for each in first for name in text_fields(each.source)})
        raise EnricherError(
            f"No document has any of the fields {', '.join(fields)}. Text was found in: "
            f"{', '.join(others[:30]) or 'no field'}. Name the source with --fields."
        )
    return chain(first, documents)


def _print(showcase: "Showcase") -> None:
    tagged = showcase.tagged(_MOST_PRINTED)
    print_table(["document", "keyphrases"], [(id, ", ".join(keys)) for id, keys in tagged])
    if showcase.count > len(tagged):
        say(f"... and {showcase.count - len(tagged):,} more.")
    say()
    print_table(["top facets", "documents"], showcase.facets(_FACETS))
