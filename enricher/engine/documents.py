"""Reading documents: by id, by query, and in the order of their sequence numbers."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from enricher.engine import exact
from enricher.engine.cluster import Cluster
from enricher.engine.errors import EngineError, UnavailableError, request_error
from enricher.engine.indices import Index
from enricher.types import Json

# The source fields to fetch. "whole" is the entire source, with its numbers as spelled.
Wanted = Sequence[str] | Literal["whole"]

# A shrink leaves as many documents at one sequence number as the old index had shards.
_MOST_TIES = 10_000


class Ref(NamedTuple):
    """One version of a document."""

    id: str
    routing: str | None
    seq_no: int


@dataclass(frozen=True, slots=True)
class Document:
    ref: Ref
    primary_term: int
    source: Json


def all_of(*filters: Json | None) -> Json:
    return {"bool": {"filter": [each for each in filters if each]}}


def search(cluster: Cluster, name: str, body: Json) -> Json:
    """A search that every shard answered."""
    return _complete(name, cluster.request("POST", name, "_search", body=body))


def count(cluster: Cluster, index: Index, query: Json | None = None) -> int:
    """How many documents match, inside the filter of the index's alias."""
    # Not `_count`, which answers a wrong query without saying what is wrong.
    body = {"size": 0, "track_total_hits": True, "query": all_of(index.filter, query)}
    return int(search(cluster, index.name, body)["hits"]["total"]["value"])


def highest_seq_no(cluster: Cluster, index: Index) -> int:
    """The highest sequence number that search can see, on any shard."""
    body = {"size": 1, "sort": [{"_seq_no": "desc"}], "_source": False, "track_total_hits": False}
    hits = search(cluster, index.name, body)["hits"]["hits"]
    return int(hits[0]["sort"][0]) if hits else -1


@dataclass(frozen=True)
class ShardQuery:
    """The documents of one shard (None: of all) that match `query`."""

    index: Index
    shard: int | None
    wanted: Wanted
    query: Json | None = None


def page(
    cluster: Cluster, query: ShardQuery, after: int, through: int, size: int
) -> tuple[list[Document], int]:
    """Documents past `after`, and the sequence number up to which none is left out."""
    most = query.index.result_window
    size = min(size, most)
    found = _in_range(cluster, query, after, through, size)
    if len(found) < size:
        return found, through
    # The page may end among equal sequence numbers, so its last one belongs to the next page.
    last = found[-1].ref.seq_no
    if found[0].ref.seq_no < last:
        return [each for each in found if each.ref.seq_no < last], last - 1
    return _in_range(cluster, query, last - 1, last, min(most, _MOST_TIES)), last


def _in_range(
    cluster: Cluster, query: ShardQuery, after: int, through: int, size: int
) -> list[Document]:
    index = query.index
    in_range = {"range": {"_seq_no": {"gt": after, "lte": through}}}
    body = {
        "size": size,
        "query": all_of(in_range, index.filter, query.query),
        "sort": [{"_seq_no": "asc"}],
        "seq_no_primary_term": True,
        "track_total_hits": False,
        "_source": query.wanted == "whole" or list(query.wanted) or False,
    }
    params = {"allow_partial_search_results": "false", "request_cache": "false"}
    if query.shard is not None:
        # Under OpenSearch's segment replication a refresh does not bring replicas up to date.
        lagging = str(index.settings.get("index.replication.type")).upper() == "SEGMENT"
        params["preference"] = f"_shards:{query.shard}" + ("|_primary" if lagging else "")
    loads = exact.loads if query.wanted == "whole" else json.loads
    answer = cluster.request("POST", index.name, "_search", params=params, body=body, loads=loads)
    return [_document(hit) for hit in _complete(index.name, answer)["hits"]["hits"]]


def _complete(name: str, answer: Json) -> Json:
    shards = answer.get("_shards", {})
    if answer.get("timed_out") or shards.get("successful", 0) < shards.get("total", 0):
        raise UnavailableError(f"A shard of {name!r} did not answer.")
    return answer


def fetch(
    cluster: Cluster, index: str, refs: Sequence[Ref], wanted: Wanted
) -> list[Document | None]:
    """The present version of each document, refreshed or not; None where it is gone."""
    if not refs:
        return []
    source = True if wanted == "whole" else list(wanted) or False
    asked = [
        {"_id": ref.id, "_source": source} | ({"routing": ref.routing} if ref.routing else {})
        for ref in refs
    ]
    loads = exact.loads if wanted == "whole" else json.loads
    found = cluster.request("POST", index, "_mget", body={"docs": asked}, loads=loads)["docs"]
    for each in found:
        if "error" in each:
            raise read_error(cluster, index, each["error"])
    return [_document(each) if each["found"] else None for each in found]


def read_error(cluster: Cluster, index: str, error: Json) -> EngineError:
    """The error for a failure that `_mget` reports inside HTTP 200, with no status."""
    if error.get("type") == "security_exception":
        return request_error(cluster.address, 403, error)
    return UnavailableError(f"A shard of {index!r} did not answer ({error.get('type')}).")


def _document(hit: Json) -> Document:
    ref = Ref(hit["_id"], hit.get("_routing"), hit["_seq_no"])
    return Document(ref, hit["_primary_term"], hit.get("_source", {}))
