"""`enricher status`."""

from contextlib import closing
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from enricher.cli.connection import AsJson, Connection
from enricher.cli.groups import grouped
from enricher.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from enricher.settings import Settings

AnyIndices = Annotated[
    list[str] | None,
    typer.Argument(metavar="[INDEX]...", help="By default, every profile.", show_default=False),
]


@grouped
def status(connection: Connection, indices: AnyIndices = None, as_json: AsJson = False) -> None:
    """Show how much is tagged, what is stale or failed and why, the lag and the workers."""
    from enricher.engine.indices import resolve
    from enricher.pipeline.state import profiles
    from enricher.pipeline.status import status as status_of

    settings, cluster = connection.open()
    scopes = [profiles.scope(cluster, name) for name in indices or []] or [
        profiles.Scope(each.name, each, resolve(cluster, each.name))
        for each in profiles.load_all(cluster)
    ]
    rows = [
        {"profile": scope.profile.name, **asdict(each), "coverage": round(each.coverage, 4)}
        for scope in scopes
        for each in status_of(cluster, scope)
    ]
    queue = _queue_status(settings)
    if as_json:
        print_json({"indices": rows, "queue": queue})
        return
    if rows:
        _print_indices(rows)
    elif not scopes:
        say("No index has a profile. Run: enricher init INDEX")
    for scope in scopes:
        if scope.profile.retired:
            say(f"{scope.name}: being removed. To finish that, run: enricher remove '{scope.name}'")
        elif not scope.indices:
            say(f"{scope.name}: no open index has this name now.")
    _print_queue(queue)


def _queue_status(settings: "Settings") -> dict[str, Any] | None:
    if not settings.broker:
        return None
    from enricher.broker.queue import CeleryQueue
    from enricher.pipeline.batch import PRIORITIES

    queue = CeleryQueue(settings)
    with closing(queue):
        return {"waiting": {p: queue.depth(p) for p in PRIORITIES}, "workers": queue.workers()}


def _print_indices(rows: list[dict[str, Any]]) -> None:
    print_table(
        ["index", "documents", "coverage", "fresh", "stale", "failed", "lag", "watcher at work"],
        [
            [
                row["index"],
                row["documents"],
                # Rounded down, so that 100% means every document.
                f"{1000 * row['fresh'] // row['documents'] / 10}%" if row["documents"] else "-",
                row["fresh"],
                f"{row['stale']:,}{'' if row['exact'] else '+'}",
                row["failed"],
                "-" if row["lag"] is None else row["lag"],
                row["watcher"] or "-",
            ]
            for row in rows
        ],
    )
    for row in rows:
        if row["problem"]:
            say(f"{row['index']}: {row['problem']}")
        if count := row["statuses"].get("unsupported_language"):
            say(f"{row['index']}: {count:,} in a language that the profile lacks; see --languages.")
        for each in row["failures"]:
            say(
                f"{row['index']}: {each['count']:,} failed, such as {each['example']!r}. "
                f"{each['reason']}"
            )


def _print_queue(queue: dict[str, Any] | None) -> None:
    if queue is None:
        return
    waiting = ", ".join(f"{count:,} {priority}" for priority, count in queue["waiting"].items())
    workers = ", ".join(f"{name} ({count} processes)" for name, count in queue["workers"].items())
    say(f"Batches waiting: {waiting}. Workers: {workers or 'none answered'}.")
