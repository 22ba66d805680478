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


def holds(cluster: Cluster, found: Sequence[Index]) -> dict[str, str]:
    """Why our writes must wait, by the name of each index on which such a task runs."""
    try:
        running = tasks(cluster)
    except EngineError as error:
        if not is_unoffered(error):
            raise
        return _scrolled(cluster, found)
    known_as = _all_names(cluster, found) if running else {}
    return {
        index: f"Our writes to {index!r} are held while the {verb} by query {task} runs."
        for task, description in running.items()
        if (described := _DESCRIPTION.match(description))
        for verb, names in [described.groups()]
        for index in _named(cluster, _pattern(names), known_as)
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


def _all_names(cluster: Cluster, found: Sequence[Index]) -> dict[str, list[str]]:
    """Each index's own name and its aliases, by the former."""
    answers = (
        cluster.request("GET", indices.names(group), "_alias") for group in indices.groups(found)
    )
    aliased = {index: each["aliases"] for answer in answers for index, each in answer.items()}
    return {index.name: [index.name, *aliased.get(index.name, ())] for index in found}


def _named(cluster: Cluster, name: str, known_as: Mapping[str, list[str]]) -> set[str]:
    """Those of `_all_names` that a name or pattern takes in, even one that we may not look up."""
    found = {
        index for index in known_as if any(indices.matches(name, each) for each in known_as[index])
    }
    # A data stream's indices bear neither its name nor its aliases.
    if any(".ds-" in index for index in known_as):
        with suppress(DeniedError, UsageError):
            found |= {index.name for index in indices.resolve(cluster, name)} & known_as.keys()
    return found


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
