"""Reads and changes the aliases of indices."""

import json
from collections.abc import Sequence

from enricher.engine.cluster import Cluster
from enricher.engine.errors import (
    EngineError,
    is_unoffered,
)
from enricher.engine.indices import OPEN_ONLY
from enricher.types import Json


def filters_by_alias(cluster: Cluster, name: str) -> dict[str, list[str]]:
    """Returns each filtered alias's distinct filters as JSON text. It takes one request."""
    filters: dict[str, set[str]] = {}
    for index in cluster.request("GET", name, "_alias", params=OPEN_ONLY).values():
        for alias, settings in index["aliases"].items():
            if "filter" in settings:
                filters.setdefault(alias, set()).add(json.dumps(settings["filter"], sort_keys=True))
    return {alias: sorted(filters[alias]) for alias in sorted(filters)}


def read_aliases(cluster: Cluster, index: str) -> Json:
    """Returns the definition of each of an index's aliases, by the alias's name."""
    aliases: Json = cluster.request("GET", index, "_alias").get(index, {}).get("aliases", {})
    return aliases


def template_aliases(cluster: Cluster, name: str) -> set[str]:
    """The aliases that a composable template would give a new index; none if we may not ask."""
    try:
        foreseen = cluster.request("POST", "_index_template", "_simulate_index", name)
    except EngineError as error:
        if not is_unoffered(error):
            raise
        return set()
    return set(foreseen.get("template", {}).get("aliases", {}))


def change_aliases(cluster: Cluster, actions: Sequence[Json]) -> None:
    """Applies the actions, which all take effect at one instant."""
    cluster.request("POST", "_aliases", body={"actions": actions})
