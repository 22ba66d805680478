"""`enricher backfill`."""

import json
import logging
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from enricher.cli.connection import AsJson, Connection, IndexName, Workers, stop_on_signals
from enricher.cli.groups import grouped
from enricher.cli.init import ProfileFlags, set_up
from enricher.cli.output import print_json, print_table, progress, say
from enricher.errors import EnricherError, UsageError

if TYPE_CHECKING:
    from enricher.engine.cluster import Cluster
    from enricher.pipeline.backfill.in_place import Request
    from enricher.pipeline.backfill.rounds import Rounds
    from enricher.pipeline.batch import Queue
    from enricher.pipeline.state.profiles import Scope
    from enricher.settings import Settings

log = logging.getLogger(__name__)

_SAMPLES = 5


@grouped
def backfill(
    index: IndexName,
    flags: ProfileFlags,
    connection: Connection,
    # Lets `--swap-alias NAME` work as well as the bare flag.
    alias: Annotated[str | None, typer.Argument(hidden=True, metavar="")] = None,
    workers: Workers = None,
    query: Annotated[
        str | None,
        typer.Option(help="Only matching documents: Query DSL, @FILE of it, or a query string."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Tag fresh documents again too.")] = False,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Try the failed documents again.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count, show sample tags, and write nothing.")
    ] = False,
    rate: Annotated[
        float | None,
        typer.Option(
            "--rate", "--rate-limit", min=0.1, metavar="N", help="Documents a second, at most."
        ),
    ] = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="NEW", help="Copy into this new index, tagging on the way."),
    ] = None,
    swap_alias: Annotated[
        bool, typer.Option("--swap-alias", help="With --to: then move the alias to the copy.")
    ] = False,
    wait: Annotated[
        float,
        typer.Option(min=0, metavar="SECONDS", help="How long a swap waits for writers to pause."),
    ] = 300,
    as_json: AsJson = False,
) -> None:
    """Tag the stale documents, and return when that is done. Resumes if interrupted."""
    from enricher.broker.own_workers import own_workers
    from enricher.pipeline.backfill.in_place import Request

    if alias and not swap_alias:
        raise UsageError("backfill takes one INDEX. Join several with commas.")
    if swap_alias and not to:
        raise UsageError("--swap-alias moves an alias to a copy. Name the copy with --to.")
    if to and (query or force or retry_failed):
        raise UsageError(
            "--to copies every document: leave out --query, --force and --retry-failed."
        )
    request = Request(_query(query), "all" if force else "failed" if retry_failed else "none")
    stop_on_signals()
    settings, cluster = connection.open()
    shared = None if dry_run else _shared_queue(settings, workers)
    scope = _scope(cluster, index, flags, save=not dry_run)
    if to:
        from enricher.pipeline.backfill import new_index

        source = new_index.only_source(cluster, scope)
        alias = new_index.alias_to_swap(cluster, scope, source, alias) if swap_alias else None
    if dry_run:
        _preview(cluster, scope, request, as_json)
        return
    try:
        with (
            nullcontext(shared)
            if shared
            else own_workers(settings, workers, [scope.profile]) as queue
        ):
            rounds = _rounds(settings, cluster, scope, queue, rate)
            if to:
                _copy(rounds, scope, to, alias, wait, as_json)
            else:
                _tag(rounds, scope, request, as_json)
    except KeyboardInterrupt:
        log.info("Interrupted. Run the same command to go on from here.")
        raise


def _query(text: str | None) -> dict[str, Any] | None:
    if text is None:
        return None
    if text.startswith("@") and ":" not in text:
        try:
            text = Path(text[1:]).read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise UsageError(
                f"Cannot read the query: {error}. Name a JSON file in UTF-8."
            ) from None
    if not text.strip():
        raise UsageError("--query is empty. Leave it out to take every document.")
    if not text.lstrip().startswith("{"):
        return {"query_string": {"query": text}}
    try:
        parsed: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"--query is not valid JSON: {error}. Correct it.") from None
    return parsed["query"] if parsed.keys() == {"query"} else parsed


def _scope(cluster: "Cluster", name: str, flags: ProfileFlags, save: bool) -> "Scope":
    from enricher.pipeline.setup import init
    from enricher.pipeline.state import profiles

    if not flags.given:
        try:
            return profiles.scope(cluster, name)
        except profiles.NoProfileError:
            pass
    planned = init.plan(cluster, name, flags.choices())
    done = set_up(cluster, planned) if save else planned
    return profiles.Scope(name, done.profile, done.indices)


def _shared_queue(settings: "Settings", workers: int | None) -> "Queue | None":
    from enricher.broker.queue import CeleryQueue

    if not settings.broker:
        return None
    queue = CeleryQueue(settings)
    queue.check()
    if workers:
        log.warning("A broker is set, so its workers do the work, and --workers has no effect.")
    return queue


def _rounds(
    settings: "Settings", cluster: "Cluster", scope: "Scope", queue: "Queue", rate: float | None
) -> "Rounds":
    from enricher.pipeline.backfill.rounds import Rounds
    from enricher.pipeline.clock import SystemClock
    from enricher.pipeline.scan.dispatch import Dispatcher

    clock = SystemClock()
    dispatcher = Dispatcher(queue, "backlog", clock, settings, rate)
    return Rounds(cluster, clock, dispatcher, scope.profile, settings.poll_interval)


def _tag(rounds: "Rounds", scope: "Scope", request: "Request", as_json: bool) -> None:
    from enricher.pipeline import status
    from enricher.pipeline.backfill import in_place

    with progress("Checked") as show:
        report = in_place.backfill(rounds, scope, request, show)
    failed = sum(status.count_failed(rounds.cluster, scope.profile, each) for each in scope.indices)
    if as_json:
        print_json(vars(report) | {"failed": failed})
    else:
        say(f"Processed {report.processed:,} stale documents, of {report.documents:,} in all.")
    if failed:
        log.warning("%s documents have failed; `enricher status` says why.", f"{failed:,}")
    if report.skipped:
        raise EnricherError(" ".join(report.skipped.values()))


def _copy(
    rounds: "Rounds", scope: "Scope", name: str, alias: str | None, wait: float, as_json: bool
) -> None:
    from enricher.pipeline.backfill.reindex import Reindex

    with progress("Copied") as show:
        copied = Reindex(rounds, scope, name, show).run(alias, wait)
    if as_json:
        print_json(vars(copied))
    else:
        say(f"{copied.copy!r} holds a verified copy of {copied.documents:,} documents.")
        if alias:
            say(f"The alias {alias!r} now points to {copied.copy!r}.")
    if not copied.in_step:
        log.warning(
            "%r is still being written to. Run the same command again to catch up.", copied.source
        )


def _preview(cluster: "Cluster", scope: "Scope", request: "Request", as_json: bool) -> None:
    from enricher.extractor import Extractor
    from enricher.pipeline.backfill.in_place import preview
    from enricher.pipeline.clock import SystemClock

    found = preview(cluster, SystemClock(), scope, request, _SAMPLES)
    extractor = Extractor.from_options(scope.profile.options)
    samples = {
        each.ref.id: [k.key for k in extractor.extract(text.values, text.language).keyphrases]
        for each in found.samples
        for text in [scope.profile.text(each.source)]
    }
    if as_json:
        print_json(
            vars(found) | {"samples": [{"id": i, "keyphrases": k} for i, k in samples.items()]}
        )
        return
    say(f"{found.stale:,} of {found.documents:,} documents would be tagged. Nothing was written.")
    if found.own_value:
        say(f"{found.own_value:,} have their own {scope.profile.target}, and would be left alone.")
    if samples:
        print_table(["id", "keyphrases"], [(i, ", ".join(keys)) for i, keys in samples.items()])
