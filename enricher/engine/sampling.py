"""Random samples of documents: the same ones for as long as the index stays the same."""

from collections.abc import Callable, Iterator, Sequence
from math import ceil

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.types import Json

_PROBE = 20


def shuffled(query: Json, found: Sequence[Index]) -> Json:
    """A query with the same matches, in random order."""
    # Without sequence numbers there is nothing cheap to seed from, so the order is new each time.
    seeded = {"seed": 1, "field": "_seq_no"} if all(each.has_seq_nos for each in found) else {}
    return {"function_score": {"query": query, "random_score": seeded, "boost_mode": "replace"}}


def sample(cluster: Cluster, index: Index, size: int, fields: Sequence[str] | None) -> list[Json]:
    """The sources of some documents of one index."""
    body = {
        "size": min(size, index.result_window),
        "query": shuffled(documents.all_of(index.filter), [index]),
        # Under any filter the engine writes a source anew, and so as strict JSON.
        "_source": {"excludes": ["_"]} if fields is None else list(fields),
        "track_total_hits": False,
    }
    # The shards that are up make sample enough.
    hits = cluster.request("POST", index.name, "_search", body=body)["hits"]["hits"]
    return [hit.get("_source", {}) for hit in hits]


def sample_across(
    cluster: Cluster,
    found: Sequence[Index],
    fields: Sequence[str],
    most: int,
    budget: int,
    size_of: Callable[[Json], int],
) -> Iterator[Json]:
    """About `most` sources, from each index in proportion to its documents.

    An index's share comes in one response, so it shrinks until its sizes sum to about `budget`.
    """
    counts = [documents.count(cluster, [index]) for index in found]
    for index, count in zip(found, counts, strict=True):
        if count and (probe := sample(cluster, index, _PROBE, fields)):
            fitting = budget / max(sum(map(size_of, probe)) / len(probe), 1)
            yield from sample(
                cluster, index, ceil(min(most, fitting) * count / sum(counts)), fields
            )
