"""`enricher demo`: the whole pipeline on a private OpenSearch."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path
from typing import Annotated

import typer

import enricher
from enricher import app
from enricher.cli.flags import Encoding, FewWorkers, Port, files_argument, option
from enricher.cli.output import Problems, print_learnt, print_table, print_themes, progress, say
from enricher.cli.shaping import ProfileFlags
from enricher.enrichment.output_fields import SUBJECTS, THEME
from enricher.logs import start_logging
from enricher.process import stop_on_signals
from enricher.types import Json

log = logging.getLogger(__name__)


# How many documents, facets and hits are printed.
_MOST_PRINTED = 20
_FACETS = 20
_HITS = 8
# How deep the plain search goes, to show where each expanded hit stood before.
_RANKED = 100
# How many added words are printed, and how many examples in a row of a table.
_TERMS = 12
_EXAMPLES = 4


def demo(
    flags: ProfileFlags,
    paths: Annotated[
        list[Path] | None,
        files_argument("Your own documents, as `extract` reads them. By default, sixty samples."),
    ] = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Serve the page and go on tagging, until Ctrl-C.")
    ] = False,
    port: Port = None,
    query: Annotated[str | None, option("WORDS", "What to search for.", "a top facet")] = None,
    workers: FewWorkers = 2,
    encoding: Encoding = "UTF-8",
) -> None:
    """Start a private OpenSearch, index some documents, and show what their tags can do."""
    from enricher.web import service  # FastAPI is slow to import.

    stop_on_signals()
    start_logging()
    choices, late = flags.choices(), list[str]()
    with Problems(partial(log.error, "%s")) as problems, ExitStack() as held:
        with app.demo.documents_of(paths or [], choices, encoding, late.append) as documents:
            # Now, so that a port in use fails before any download.
            page = held.enter_context(service.demo_port(port)) if keep or port is not None else None
            running = held.enter_context(app.demo.started(choices, workers))
            with progress("Tagged") as show:
                running.tag(documents, show, late.append)
        _print(running, query)
        for problem in late:
            problems(problem)
        if page:
            with suppress(KeyboardInterrupt):
                service.serve_demo(running, *page)
        else:
            log.info("To explore these in your browser, add --keep.")


def _print(running: "app.demo.Demo", query: str | None) -> None:
    tagged = running.tagged(_MOST_PRINTED)
    print_table(["document", "keyphrases"], [(id, ", ".join(keys)) for id, keys in tagged])
    if len(running.ids) > len(tagged):
        say(f"... and {len(running.ids) - len(tagged):,} more.")
    say()
    if running.profile.options.learnt:
        print_learnt(running.learnt())
        say()
    index = enricher.KeyphraseIndex.on(running.cluster, app.demo.INDEX)
    facets = index.facets(size=_FACETS)
    if not facets:
        say("No document has keyphrases, so there is nothing to expand or to cluster.")
        return
    extras = running.profile.output.extras
    subjects = index.facets(field=SUBJECTS, size=_FACETS) if SUBJECTS in extras else []
    _print_facets({"top keyphrases": facets, "top subjects": subjects})
    say()
    if themes := index.themes(examples=2) if THEME in extras else []:
        print_themes(themes)
    else:
        clusters = index.clusters()
        rows = [(c["label"], len(c["ids"]), ", ".join(c["ids"][:_EXAMPLES])) for c in clusters]
        print_table(["cluster", "documents", "such as"], rows)
    say()
    # Of the commonest keys, a phrase of several words is the likeliest to name one thing.
    keys = [each["key"] for each in facets]
    _print_search(index, query or next((key for key in keys if " " in key), keys[0]))


def _print_facets(by_heading: Mapping[str, Sequence[Json]]) -> None:
    """Prints lists of facets side by side, less those that are empty."""
    shown = {heading: facets for heading, facets in by_heading.items() if facets}
    columns = [[(each["label"], each["count"]) for each in facets] for facets in shown.values()]
    rows = [list(chain(*cells)) for cells in zip_longest(*columns, fillvalue=("", ""))]
    print_table([cell for heading in shown for cell in (heading, "documents")], rows)


def _print_search(index: "enricher.KeyphraseIndex", query: str) -> None:
    plain, wide = index.search(query, size=_RANKED), index.search(query, size=_HITS, expand=True)
    say(f'Search for "{query}": {plain["total"]:,} found, and {wide["total"]:,} with expansion.')
    if terms := [each["term"] for each in wide["expansion"]]:
        more = f" and {len(terms) - _TERMS} more" if len(terms) > _TERMS else ""
        say(f"Expanded with: {', '.join(terms[:_TERMS])}{more}.")
    before = {hit["id"]: rank for rank, hit in enumerate(plain["hits"], 1)}
    rows = [
        (rank, "new" if hit["added"] else was, hit["id"], ", ".join(hit["labels"][:_EXAMPLES]))
        for rank, hit in enumerate(wide["hits"], 1)
        for was in [before.get(hit["id"], f"over {_RANKED}")]
    ]
    if rows:
        print_table(["rank", "was", "hit", "first keyphrases"], rows)
