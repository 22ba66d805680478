"""`enricher demo`: the whole pipeline on a private OpenSearch."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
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
from enricher.cli.serve import Port
from enricher.errors import EnricherError
from enricher.logs import start_logging

if TYPE_CHECKING:
    from socket import socket

    from enricher.app.demo import Showcase
    from enricher.broker.own_workers import OwnWorkers
    from enricher.files import Document
    from enricher.index import KeyphraseIndex
    from enricher.web.access import Access

log = logging.getLogger(__name__)

_MOST_PRINTED = 100
_FACETS = 20
_HITS = 8
_TERMS = 12
_EXAMPLES = 4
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
    keep: Annotated[
        bool, typer.Option("--keep", help="Serve the page and go on tagging, until Ctrl-C.")
    ] = False,
    port: Port = None,
    query: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="What to search for.", show_default="a top facet"),
    ] = None,
    workers: Workers = 2,
    encoding: options.Encoding = "UTF-8",
) -> None:
    """Start a private OpenSearch, index some documents, and show what their tags can do."""
    from enricher.app.demo import Showcase
    from enricher.broker.own_workers import own_workers
    from enricher.local.models import install_model
    from enricher.local.opensearch import private_node
    from enricher.options import Options
    from enricher.text.fields import DEFAULT_FIELDS

    stop_on_signals()
    start_logging()
    choices = flags.choices()
    fields = choices.fields or DEFAULT_FIELDS
    problems: list[str] = []
    with as_file(files("enricher.local") / "data/samples.jsonl") as samples, ExitStack() as held:
        stated = [flags.language_field] if flags.language_field else []
        documents = _read(paths or [samples], fields, stated, encoding, problems)
        wanted = choices.options(Options())
        # Now, so that a port in use fails before any download.
        page = _reserve(port, held) if keep or port is not None else None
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
                _print(showcase, query)
                for problem in problems:
                    log.error("%s", problem)
                if page:
                    with suppress(KeyboardInterrupt):
                        _stay_up(showcase, queue, *page)
                else:
                    log.info("To explore these in your browser, add --keep.")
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


def _reserve(port: int | None, held: ExitStack) -> tuple["Access", "socket"]:
    from pydantic import SecretStr

    from enricher.settings import Settings
    from enricher.web.server import access_for, listen

    # Of the user's settings only the token applies: the others are for their real cluster.
    token = os.environ.get("ENRICHER_TOKEN")
    settings = Settings.model_construct(token=SecretStr(token) if token else None)
    access = access_for(settings)
    if port is None:
        with suppress(EnricherError):
            return access, held.enter_context(listen(access, settings.http_port))
    return access, held.enter_context(listen(access, port or 0))


def _stay_up(
    showcase: "Showcase", queue: "OwnWorkers", access: "Access", listener: "socket"
) -> None:
    from enricher.web.app import application
    from enricher.web.server import serving, url_of

    app = application(showcase.settings, access, showcase.cluster, showcase.profile, workers=1)
    with serving(app, listener) as check:

        def between_steps() -> None:
            check()
            queue.keep_running()

        log.info("Still tagging what you write to %s/%s.", showcase.cluster.address, showcase.index)
        log.info("The page is at %s (Ctrl-C ends the demo).", url_of(listener))
        showcase.keep_tagging(queue, between_steps)


def _print(showcase: "Showcase", query: str | None) -> None:
    from enricher.index import KeyphraseIndex

    tagged = showcase.tagged(_MOST_PRINTED)
    print_table(["document", "keyphrases"], [(id, ", ".join(keys)) for id, keys in tagged])
    if showcase.count > len(tagged):
        say(f"... and {showcase.count - len(tagged):,} more.")
    say()
    index = KeyphraseIndex.on(showcase.cluster, showcase.index)
    facets = index.facets(size=_FACETS)
    if not facets:
        say("No document has keyphrases, so there is nothing to expand or to cluster.")
        return
    print_table(["top facets", "documents"], [(each["key"], each["count"]) for each in facets])
    say()
    # Of the commonest keys, a phrase of several words is the likeliest to name one subject.
    keys = [each["key"] for each in facets]
    _print_search(index, query or next((key for key in keys if " " in key), keys[0]))
    say()
    print_table(
        ["cluster", "documents", "such as"],
        [(c["label"], len(c["ids"]), ", ".join(c["ids"][:_EXAMPLES])) for c in index.clusters()],
    )


def _print_search(index: "KeyphraseIndex", query: str) -> None:
    plain, wide = index.search(query, size=_HITS), index.search(query, size=_HITS, expand=True)
    say(f'Search for "{query}": {plain["total"]:,} found, and {wide["total"]:,} with expansion.')
    if terms := [each["term"] for each in wide["expansion"]]:
        more = f" and {len(terms) - _TERMS} more" if len(terms) > _TERMS else ""
        say(f"Expanded with: {', '.join(terms[:_TERMS])}{more}.")
    before = {hit["id"]: rank for rank, hit in enumerate(plain["hits"], 1)}
    rows = [
        (rank, before.get(hit["id"], "new"), hit["id"], ", ".join(hit["keyphrases"][:_EXAMPLES]))
        for rank, hit in enumerate(wide["hits"], 1)
    ]
    if rows:
        print_table(["rank", "was", "hit", "first keyphrases"], rows)
