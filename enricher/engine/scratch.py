"""Indices that exist only while a measurement runs."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from uuid import uuid4

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.engine.errors import NotFoundError
from enricher.types import Json


@contextmanager
def scratch_index(cluster: Cluster, body: Json) -> Iterator[tuple[Cluster, str]]:
    """A new index, and a connection with a state index of its own; both go on the way out."""
    name = f"keyphrase-enricher-trial-{uuid4().hex[:12]}"
    isolated = replace(cluster, state_index=f"{name}.state")
    indices.create(cluster, name, body)
    try:
        yield isolated, name
    finally:
        for each in (name, isolated.state_index):
            with suppress(NotFoundError):
                cluster.request("DELETE", each)
