"""Updates and deletes by query, which stop at a conflict if we write a document meanwhile."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.engine.errors import DeniedError, EngineError, UnavailableError, is_unoffered
from enricher.engine.indices import Index
from enricher.errors import UsageError

# As in "update-by-query [news, logs-*] updated with Script{…}".
_DESCRIPTION = re.compile(r"(update|delete)-by-query \[(.*?)\](?: |$)")
# As in <logs-{now/d}>, which is taken for logs-*.
_DATE_MATH = re.compile(r"\{.*\}")
TASKS_PRIVILEGE = "cluster:monitor/tasks/lists"


def holds(cluster: Cluster, watched: Sequence[Index]) -> dict[str, str]:
    """Returns why our writes must wait, for each index on which a by-query task runs."""
    try:
        running = tasks(cluster)
    except EngineError as error:
        if not is_unoffered(error):
            raise
        return _scrolled(cluster, watched)
    known_as = _all_names(cluster, watched) if running else {}
    return {
        index: f"Our writes to {index!r} are held while the {verb} by query {task} runs."
        for task, description in running.items()
        if (described := _DESCRIPTION.match(description))
        for verb, names in [described.groups()]
        for index in _named(cluster, _pattern(names), known_as)
    }


def check_free(cluster: Cluster, watched: Sequence[Index]) -> None:
    """Raises UnavailableError, which callers wait out, while our writes are held."""
    for reason in holds(cluster, watched).values():
        raise UnavailableError(reason)


def tasks(cluster: Cluster) -> dict[str, str]:
    """The description of each by-query task in the cluster, by its id."""
    params = {"actions": "*/byquery", "detailed": "true", "group_by": "parents"}
    listed = cluster.request("GET", "_tasks", params=params).get("tasks", {})
    return {task: each.get("description", "") for task, each in listed.items()}


def _all_names(cluster: Cluster, watched: Sequence[Index]) -> dict[str, list[str]]:
    """Returns all the names of each index: its concrete name, then its aliases."""
    answers = (
        cluster.request("GET", indices.names(group), "_alias") for group in indices.groups(watched)
    )
    aliased = {index: each["aliases"] for answer in answers for index, each in answer.items()}
    return {index.name: [index.name, *aliased.get(index.name, ())] for index in watched}


def _named(cluster: Cluster, name: str, known_as: Mapping[str, list[str]]) -> set[str]:
    """Returns the indices of `known_as` that a name or pattern matches.

    It goes by their names, as we may lack the privilege to resolve the task's own.
    """
    matched = {
        index for index in known_as if any(indices.matches(name, each) for each in known_as[index])
    }
    # A data stream's indices bear neither its name nor its aliases.
    if any(".ds-" in index for index in known_as):
        with suppress(DeniedError, UsageError):
            matched |= {index.name for index in indices.resolve(cluster, name)} & known_as.keys()
    return matched


def _pattern(names: str) -> str:
    """Returns a pattern for the indices that a task's description lists."""
    parts = (_DATE_MATH.sub("*", each).strip("<>") for each in names.split(", "))
    return ",".join("*" if each in ("", "_all") else each for each in parts)


def _scrolled(cluster: Cluster, watched: Sequence[Index]) -> dict[str, str]:
    """Returns the holds for a user who may not list tasks, judged by the open scrolls.

    Each by-query task keeps a scroll open on its indices.
    """
    params = {"filter_path": "indices.*.total.search.scroll_current"}
    try:
        answers = [
            cluster.request("GET", indices.names(group), "_stats", "search", params=params)
            for group in indices.groups(watched)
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
