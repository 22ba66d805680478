"""Random samples of documents: the same ones for as long as the index stays the same."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from math import ceil

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.types import Json

# How many documents of an index are read first, to estimate the size of its sources.
_PROBE = 20
# The most documents in one response, and about the most that their sizes may sum to.
_PAGE, _PAGE_SIZE = 2000, 10_000_000


def shuffled(query: Json, sampled: Sequence[Index]) -> Json:
    """A query with the same matches, in random order."""
    # Without sequence numbers there is nothing cheap to seed from, so the order is new each time.
    seeded = {"seed": 1, "field": "_seq_no"} if all(each.has_seq_nos for each in sampled) else {}
    return {"function_score": {"query": query, "random_score": seeded, "boost_mode": "replace"}}


def sample(cluster: Cluster, index: Index, size: int, fields: Sequence[str] | None) -> list[Json]:
    """The sources of some documents of one index."""
    return [hit.get("_source", {}) for hit in _page(cluster, index, size, fields)]


def _page(
    cluster: Cluster, index: Index, size: int, fields: Sequence[str] | None, **paging: object
) -> list[Json]:
    body = {
        "size": min(size, index.result_window),
        "query": shuffled(documents.all_of(index.filter), [index]),
        # Under any filter the engine writes a source anew, and so as strict JSON.
        "_source": {"excludes": ["_"]} if fields is None else list(fields),
        "track_total_hits": False,
    }
    # The shards that are up make sample enough.
    hits: list[Json] = cluster.request("POST", index.name, "_search", body=body | paging)["hits"][
        "hits"
    ]
    return hits


def _hits(
    cluster: Cluster, index: Index, count: int, size: int, fields: Sequence[str]
) -> Iterator[Json]:
    """Yields up to `count` distinct hits of one index in random order, `size` to a request."""
    seen: set[tuple[str, str | None]] = set()
    paging: Json = {"sort": ["_score", "_doc"]}
    while len(seen) < count and (
        hits := _page(cluster, index, min(size, count - len(seen)), fields, **paging)
    ):
        # A document that is written meanwhile takes a new place in the order.
        new = {key: hit for hit in hits if (key := (hit["_id"], hit.get("_routing"))) not in seen}
        seen.update(new)
        yield from new.values()
        paging["search_after"] = hits[-1]["sort"]


def hits_across(
    cluster: Cluster,
    sampled: Sequence[Index],
    fields: Sequence[str],
    most: int,
    budget: int,
    size_of: Callable[[Json], int],
) -> Iterator[Json]:
    """About `most` hits, from each index in proportion to its documents, and from all in turn.

    An index's share shrinks until the sizes of its sources sum to about its share of `budget`.
    """
    counts = {
        k: v for g in indices.groups(sampled) for k, v in documents.by_index(cluster, g, {}).items()
    }
    total, streams = sum(each["doc_count"] for each in counts.values()), []
    for index in sampled:
        share = counts.get(index.name, {}).get("doc_count", 0) / max(total, 1)
        if share and (probe := sample(cluster, index, _PROBE, fields)):
            mean = max(sum(map(size_of, probe)) / len(probe), 1)
            count, page = (
                ceil(min(most, budget / mean) * share),
                ceil(min(_PAGE, _PAGE_SIZE / mean) * share),
            )
            streams.append(_hits(cluster, index, count, max(page, _PROBE), fields))
    return (hit for turn in zip_longest(*streams) for hit in turn if hit)


def sample_across(
    cluster: Cluster,
    sampled: Sequence[Index],
    fields: Sequence[str],
    most: int,
    budget: int,
    size_of: Callable[[Json], int],
) -> Iterator[Json]:
    """Yields the source of each hit that `hits_across` gives."""
    return (
        hit.get("_source", {})
        for hit in hits_across(cluster, sampled, fields, most, budget, size_of)
    )
