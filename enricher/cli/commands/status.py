"""`enricher status`."""

from enricher import app
from enricher.cli.flags import AnyIndices, AsJson, Connection
from enricher.cli.output import print_json, print_table, say
from enricher.types import Json


def status(connection: Connection, indices: AnyIndices = None, as_json: AsJson = False) -> None:
    """Show how much is tagged, what is stale or failed and why, the lag and the workers."""
    settings, cluster = connection.open()
    scopes = app.status.scopes(cluster, indices or [])
    rows, queue = app.status.rows(cluster, scopes), app.status.queue(settings)
    if as_json:
        print_json({"indices": rows, "queue": queue})
        return
    if rows:
        _print_indices(rows)
    elif not scopes:
        say("No index has a profile. Unless the state is being restored, run: enricher init INDEX")
    for scope in scopes:
        if scope.profile.retired:
            say(f"{scope.name}: being removed. To finish that, run: enricher remove '{scope.name}'")
        elif not scope.indices:
            say(f"{scope.name}: no open index has this name now.")
    _print_queue(queue)


def _print_indices(rows: list[Json]) -> None:
    print_table(
        ["index", "documents", "coverage", "fresh", "stale", "failed", "lag", "watcher at work"],
        map(_cells, rows),
    )
    for row in rows:
        for remark in filter(None, [row["problem"], *row["warnings"], row["advice"]]):
            say(f"{row['index']}: {remark}")
        if counts := ", ".join(f"{count:,} have {name}" for name, count in row["fields"].items()):
            say(f"{row['index']}: {counts}.")
        if count := row["statuses"].get("unsupported_language"):
            say(f"{row['index']}: {count:,} in a language that the profile lacks; see --languages.")
        for each in row["failures"]:
            say(
                f"{row['index']}: {each['count']:,} failed, such as {_listed(each['examples'])}. "
                f"{each['reason']}"
            )


def _listed(ids: list[str]) -> str:
    return ", ".join(map(repr, ids))


def _cells(row: Json) -> list[object]:
    if row["documents"] is None:
        return [row["index"], *["unknown"] * 5, "-", "-"]
    return [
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


def _print_queue(queue: Json | None) -> None:
    if queue is None:
        return
    waiting = ", ".join(f"{count:,} {priority}" for priority, count in queue["waiting"].items())
    workers = ", ".join(f"{name} ({count} processes)" for name, count in queue["workers"].items())
    say(f"Batches waiting: {waiting}. Workers: {workers or 'none answered'}.")
