"""Updates and deletes by query, which stop at a conflict if we write a document meanwhile."""

import re
from collections.abc import Sequence

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.engine.errors import EngineError, UnavailableError, is_unoffered
from enricher.engine.indices import Index

# As in "update-by-query [news, logs-*] updated with Script{…}".
_DESCRIPTION = re.compile(r"(update|delete)-by-query \[(.*?)\](?: |$)")
# As in <logs-{now/d}>, which is taken for logs-*.
_DATE_MATH = re.compile(r"\{.*\}")
TASKS_PRIVILEGE = "cluster:monitor/tasks/lists"


def holds(cluster: Cluster, found: Sequence[Index]) -> dict[str, str]:
    """Why our writes must wait, by the name of each index on which such a task runs."""
    try:
        running = tasks(cluster)
    except EngineError as error:
        if not is_unoffered(error):
            raise
        return _scrolled(cluster, found)
    known_as = indices.all_names(cluster, found) if running else {}
    return {
        index: f"Our writes to {index!r} are held while the {verb} by query {task} runs."
        for task, description in running.items()
        if (described := _DESCRIPTION.match(description))
        for verb, names in [described.groups()]
        for index in indices.named(cluster, _pattern(names), known_as)
    }


def check_free(cluster: Cluster, found: Sequence[Index]) -> None:
    """Raises UnavailableError, which callers wait out, while our writes are held."""
    for reason in holds(cluster, found).values():
        raise UnavailableError(reason)


def tasks(cluster: Cluster) -> dict[str, str]:
    """The description of each by-query task in the cluster, by its id."""
    params = {"actions": "*/byquery", "detailed": "true", "group_by": "parents"}
    found = cluster.request("GET", "_tasks", params=params).get("tasks", {})
    return {task: each.get("description", "") for task, each in found.items()}


def _pattern(names: str) -> str:
    parts = (_DATE_MATH.sub("*", each).strip("<>") for each in names.split(", "))
    return ",".join("*" if each in ("", "_all") else each for each in parts)


def _scrolled(cluster: Cluster, found: Sequence[Index]) -> dict[str, str]:
    """For a user who may not list tasks: each such task keeps a scroll open on its indices."""
    params = {"filter_path": "indices.*.total.search.scroll_current"}
    try:
        answers = [
            cluster.request("GET", indices.names(group), "_stats", "search", params=params)
            for group in indices.groups(found)
        ]
    except EngineError as error:
        if not is_unoffered(error):
            raise
        return {}
    return {
        name: f"Our writes to {name!r} are held while a scroll is open on it, which may be an "
        f"update or delete by query. To tell these apart, grant {TASKS_PRIVILEGE}."
        for answer in answers
        for name, stats in answer.get("indices", {}).items()
        if stats["total"]["search"]["scroll_current"]
    }
