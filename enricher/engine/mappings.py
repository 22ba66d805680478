"""The mappings of all the indices behind a name, in one request."""

from enricher.engine.cluster import Cluster, Json


def mappings(cluster: Cluster, name: str) -> dict[str, Json]:
    params = {"expand_wildcards": "open", "ignore_unavailable": "true"}
    found = cluster.request("GET", name, "_mapping", params=params)
    return {index: each["mappings"] for index, each in found.items()}
