"""Reads the mappings of indices, and adds fields to them."""

from collections.abc import Iterable, Iterator

from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index, groups, names
from enricher.types import Json


def read_mapping(cluster: Cluster, index: str) -> Json:
    mapping: Json = cluster.request("GET", index, "_mapping")[index]["mappings"]
    return mapping


def read_mappings(cluster: Cluster, indices: Iterable[Index]) -> dict[str, Json]:
    """Each index's mapping, by its name."""
    answers = (cluster.request("GET", names(group), "_mapping") for group in groups(indices))
    return {index: each["mappings"] for answer in answers for index, each in answer.items()}


def mapped_fields(mapping: Json, prefix: str = "") -> Iterator[tuple[str, Json]]:
    """Each field and object of a mapping, by its dotted path; multi-fields are not listed."""
    for name, each in mapping.get("properties", {}).items():
        yield prefix + name, each
        yield from mapped_fields(each, f"{prefix}{name}.")


def add_fields(cluster: Cluster, index: str, properties: Json) -> None:
    cluster.request("PUT", index, "_mapping", body={"properties": properties})
