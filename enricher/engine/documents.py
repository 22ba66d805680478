"""Reading documents: by id, by query, and in the order of their sequence numbers."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from enricher.engine import exact
from enricher.engine.cluster import Cluster, halving
from enricher.engine.errors import EngineError, NotFoundError, UnavailableError, request_error
from enricher.engine.indices import Index, groups, names
from enricher.types import Json


class Whole(Enum):
    """Asks for a document's entire source, spelt as it was sent, with or without hidden vectors."""

    AS_SHOWN = auto()
    WITH_VECTORS = auto()

    @classmethod
    def of(cls, index: Index) -> "Whole":
        return cls.WITH_VECTORS if index.hides_vectors else cls.AS_SHOWN


# The source fields to fetch.
Wanted = Sequence[str] | Whole

# A shrink leaves as many documents at one sequence number as the old index had shards.
_MOST_TIES = 10_000
# The most distinct values of a field that `values` returns.
_MOST_VALUES = 1000


class Ref(NamedTuple):
    """The address of one version of a document: its id, routing and sequence number."""

    id: str
    routing: str | None
    seq_no: int


@dataclass(frozen=True, slots=True)
class Document:
    ref: Ref
    primary_term: int
    source: Json
    version: int


def all_of(*filters: Json | None) -> Json:
    return {"bool": {"filter": [each for each in filters if each]}}


def among(group: Sequence[Index]) -> Json:
    return {"terms": {"_index": [index.name for index in group]}}


def alias_filter(group: Sequence[Index]) -> Json | None:
    """A query that holds each index to the filter of its own alias."""
    if all(index.filter == group[0].filter for index in group):
        return group[0].filter
    return any_of(all_of(among([index]), index.filter) for index in group)


def any_of(queries: Iterable[Json]) -> Json:
    return {"bool": {"should": list(queries), "minimum_should_match": 1}}


def by_seq_no(order: str) -> list[Json]:
    """A sort that also works on an index with no mapping yet, which lacks even `_seq_no`."""
    return [{"_seq_no": {"order": order, "unmapped_type": "long"}}]


def search(
    cluster: Cluster, name: str, body: Json, preference: str | None = None, **params: str
) -> Json:
    """Returns a search's answer. Raises UnavailableError unless every shard answered."""
    params |= {"preference": preference} if preference else {}
    return _complete(name, cluster.request("POST", name, "_search", params=params, body=body))


def search_as_one_shard(
    cluster: Cluster, name: str, body: Json, preference: str | None = None
) -> Json:
    """Searches so that scores do not depend on the shards, which first share their word counts."""
    return search(cluster, name, body, preference, search_type="dfs_query_then_fetch")


def count(cluster: Cluster, indices: Iterable[Index], query: Json | None = None) -> int:
    """How many documents match, inside the filters of the indices' aliases."""
    total = 0
    for group in groups(indices):
        # Not `_count`, which answers a wrong query without saying what is wrong.
        body = {"size": 0, "track_total_hits": True, "query": all_of(alias_filter(group), query)}
        total += search(cluster, names(group), body)["hits"]["total"]["value"]
    return total


def by_index(cluster: Cluster, group: Sequence[Index], aggs: Json) -> dict[str, Json]:
    """Each index's bucket of aggregations, from one search. An empty index has none."""
    if not group:
        return {}
    split = {"terms": {"field": "_index", "size": len(group)}, "aggs": aggs}
    body = {"size": 0, "query": all_of(alias_filter(group)), "aggs": {"indices": split}}
    answer = search(cluster, names(group), body)
    if answer["_shards"]["total"] < sum(index.shards for index in group):
        raise UnavailableError(f"A shard of {names(group)!r} did not answer.")
    return {each["key"]: each for each in answer["aggregations"]["indices"]["buckets"]}


def values(cluster: Cluster, group: Sequence[Index], field: str, known: Sequence[str]) -> list[str]:
    """Returns a keyword field's commonest values, other than those `known`.

    Shards that are down are passed over.
    """
    others = {"filter": {"exists": {"field": field}}, "must_not": {"terms": {field: list(known)}}}
    body = {
        "size": 0,
        "track_total_hits": False,
        "query": {"bool": others},
        "aggs": {"values": {"terms": {"field": field, "size": _MOST_VALUES}}},
    }
    answer = cluster.request("POST", names(group), "_search", body=body)
    buckets = answer.get("aggregations", {}).get("values", {}).get("buckets", [])
    return [each["key"] for each in buckets]


def highest_seq_no(cluster: Cluster, index: Index) -> int:
    """The highest sequence number that search can see, on any shard."""
    body = {"size": 1, "sort": by_seq_no("desc"), "_source": False, "track_total_hits": False}
    hits = search(cluster, index.name, body)["hits"]["hits"]
    return int(hits[0]["sort"][0]) if hits else -1


@dataclass(frozen=True)
class ShardQuery:
    """The documents of one shard (None: of all) that match `query`.

    The `unwanted` parts of the `wanted` fields are left out of a page.
    """

    index: Index
    shard: int | None
    wanted: Wanted
    query: Json | None = None
    unwanted: Sequence[str] = ()


def page(
    cluster: Cluster, query: ShardQuery, after: int, through: int, size: int
) -> tuple[list[Document], int]:
    """Returns a page of documents past `after`, and the sequence number that it is complete to."""
    most = query.index.result_window
    size = min(size, most)
    documents = _in_range(cluster, query, after, through, size)
    if len(documents) < size:
        return documents, through
    # The page may end among equal sequence numbers, so its last one belongs to the next page.
    last = documents[-1].ref.seq_no
    if documents[0].ref.seq_no < last:
        return [each for each in documents if each.ref.seq_no < last], last - 1
    return _in_range(cluster, query, last - 1, last, min(most, _MOST_TIES)), last


def _in_range(
    cluster: Cluster, query: ShardQuery, after: int, through: int, size: int
) -> list[Document]:
    index = query.index
    body = {
        "size": size,
        "query": all_of(_range(after, through), index.filter, query.query),
        "sort": by_seq_no("asc"),
        "seq_no_primary_term": True,
        "version": True,
        "track_total_hits": False,
        "_source": _source(query.wanted),
    }
    if query.unwanted:
        body["_source"] = {"includes": body["_source"], "excludes": query.unwanted}
    params = {"allow_partial_search_results": "false", "request_cache": "false"}
    if query.shard is not None:
        # Under OpenSearch's segment replication a refresh does not bring replicas up to date.
        lagging = str(index.settings.get("index.replication.type")).upper() == "SEGMENT"
        params["preference"] = f"_shards:{query.shard}" + ("|_primary" if lagging else "")
    loads = exact.loads if isinstance(query.wanted, Whole) else json.loads
    answer = cluster.request("POST", index.name, "_search", params=params, body=body, loads=loads)
    return [_document(hit) for hit in _complete(index.name, answer)["hits"]["hits"]]


def in_ranges(
    cluster: Cluster,
    shard: int,
    ranges: Sequence[tuple[Index, int, int]],
    wanted: Sequence[str],
    query: Json,
) -> Iterator[tuple[str, Json]]:
    """The index and source of each match in some short ranges of one shard number."""
    group = list({index.name: index for index, *_ in ranges}.values())
    each = (all_of(among([index]), _range(after, through)) for index, after, through in ranges)
    body = {
        "size": min(index.result_window for index in group),
        "query": all_of(any_of(each), alias_filter(group), query),
        "_source": _source(wanted),
    }
    params = {"preference": f"_shards:{shard}"}
    answer = cluster.request("POST", names(group), "_search", params=params, body=body)
    for hit in _complete(names(group), answer)["hits"]["hits"]:
        yield hit["_index"], hit.get("_source", {})


def _range(after: int, through: int) -> Json:
    return {"range": {"_seq_no": {"gt": after, "lte": through}}}


def _source(wanted: Wanted) -> object:
    if isinstance(wanted, Whole):
        return wanted is Whole.AS_SHOWN or {"exclude_vectors": False}
    return list(wanted) or False


def _complete(name: str, answer: Json) -> Json:
    """Returns the answer, or raises UnavailableError if a shard is missing from it."""
    shards = answer.get("_shards", {})
    if answer.get("timed_out") or shards.get("successful", 0) < shards.get("total", 0):
        raise UnavailableError(f"A shard of {name!r} did not answer.")
    return answer


def fetch(
    cluster: Cluster, index: str, refs: Sequence[Ref], wanted: Wanted
) -> list[Document | None]:
    """The present version of each document, refreshed or not; None where it is gone."""
    if wanted is Whole.WITH_VECTORS:
        return [_get_with_vectors(cluster, index, ref) for ref in refs]

    def mget(asked_refs: Sequence[Ref]) -> list[Json]:
        asked = [address(ref) | {"_source": _source(wanted)} for ref in asked_refs]
        loads = exact.loads if isinstance(wanted, Whole) else json.loads
        return list(
            cluster.request("POST", index, "_mget", body={"docs": asked}, loads=loads)["docs"]
        )

    answers = halving(mget, refs)
    for each in answers:
        if "error" in each:
            raise read_error(cluster, index, each["error"])
    return [_document(each) if each["found"] else None for each in answers]


def _get_with_vectors(cluster: Cluster, index: str, ref: Ref) -> Document | None:
    """Reads one document, as `_mget` has no documented way to ask for vectors."""
    params = {"_source_exclude_vectors": "false"} | (
        {"routing": ref.routing} if ref.routing else {}
    )
    try:
        answer = cluster.request("GET", index, "_doc", ref.id, params=params, loads=exact.loads)
    except NotFoundError as error:
        if error.kind:
            raise UnavailableError(str(error)) from None
        return None
    return _document(answer)


def address(ref: Ref) -> Json:
    """Returns the members that name a document in a bulk action or an `_mget`."""
    return {"_id": ref.id} | ({"routing": ref.routing} if ref.routing else {})


def read_error(cluster: Cluster, index: str, error: Json) -> EngineError:
    """The error for a failure that `_mget` reports inside HTTP 200, with no status."""
    if error.get("type") == "security_exception":
        return request_error(cluster.address, 403, error)
    return UnavailableError(f"A shard of {index!r} did not answer ({error.get('type')}).")


def _document(hit: Json) -> Document:
    ref = Ref(hit["_id"], hit.get("_routing"), hit["_seq_no"])
    return Document(ref, hit["_primary_term"], hit.get("_source", {}), hit["_version"])
