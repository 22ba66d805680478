"""The filtered aliases on the indices behind a name."""

import json

from enricher.engine.cluster import Cluster
from enricher.engine.indices import OPEN_ONLY


def filters_by_alias(cluster: Cluster, name: str) -> dict[str, list[str]]:
    """Returns each filtered alias's distinct filters as JSON text. It takes one request."""
    found: dict[str, set[str]] = {}
    for index in cluster.request("GET", name, "_alias", params=OPEN_ONLY).values():
        for alias, settings in index["aliases"].items():
            if "filter" in settings:
                found.setdefault(alias, set()).add(json.dumps(settings["filter"], sort_keys=True))
    return {alias: sorted(found[alias]) for alias in sorted(found)}
