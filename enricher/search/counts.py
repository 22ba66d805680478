"""Exact counts of the documents that have each key, whatever the shards and their deleted copies.

A shard reports only its own commonest keys, so the sums of a `terms` aggregation can be low. Keys
that a request names are reported by every shard, so a second request puts the sums right. The
engine's bounds on the error cannot stand in for that: Elasticsearch 9.1 can give 0 for a low sum.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from enricher.search import tag_fields
from enricher.search.view import View
from enricher.types import Json

# Each shard first reports at least this many keys.
_SHALLOW = 500
# If those leave the answer in doubt, it reports this many, within a budget for all the shards.
_DEEP, _DEEP_IN_ALL = 20_000, 200_000


@dataclass(frozen=True)
class Counts:
    """The commonest keys' counts among `matches` documents. No other key's is over `most_left`."""

    by_key: dict[str, int]
    most_left: int
    matches: int


def listing(view: View, field: str, size: int, pattern: str | None = None) -> Json:
    """Returns the aggregation that lists the candidates for a field's `size` commonest keys."""
    depth = max(_SHALLOW, 2 * size)
    return _terms(view, field, size if view.shards == 1 else depth, depth, pattern)


def deepening(
    view: View,
    query: Json,
    field: str,
    size: int,
    pattern: str | None = None,
    answer: Json | None = None,
) -> Iterator[Counts]:
    """Yields the matches' counts of at least `size` keys, and then those of many more.

    Only keys that match `pattern` are counted. An `answer` that has the `listing` saves a request.
    """

    def ask(aggs: Json) -> Json:
        return view.search(query, size=0, track_total_hits=True, aggs=aggs)

    yield _exact(view, query, field, answer or ask(listing(view, field, size, pattern)))
    depth = min(_DEEP, _DEEP_IN_ALL // view.shards)
    if depth > max(_SHALLOW, 2 * size):
        yield _exact(view, query, field, ask(_terms(view, field, depth, depth, pattern)))


def of_keys(view: View, query: Json, field: str, keys: Collection[str]) -> dict[str, int]:
    """Returns how many matches have each of the keys. A key that none has is left out."""
    if not keys:
        return {}
    aggs = {field: tag_fields.over_keys(view, field, keys)}
    answer = view.search(tag_fields.having(view, query, {field: keys}), size=0, aggs=aggs)
    return {each["key"]: each["doc_count"] for each in tag_fields.buckets(answer, field)}


def total(view: View, query: Json) -> int:
    """Returns how many documents match."""
    return int(view.search(query, size=0, track_total_hits=True)["hits"]["total"]["value"])


def _terms(view: View, field: str, size: int, shard_size: int, pattern: str | None) -> Json:
    terms = {
        "field": tag_fields.path(view, field),
        "size": size,
        "shard_size": shard_size,
        "show_term_doc_count_error": True,
    }
    return {field: {"terms": terms | ({"include": pattern} if pattern else {})}}


def _exact(view: View, query: Json, field: str, answer: Json) -> Counts:
    listed, matches = tag_fields.buckets(answer, field), answer["hits"]["total"]["value"]
    by_key = {
        each["key"]: each["doc_count"] for each in listed if each["key"] not in view.hidden_keys
    }
    if not (listed and answer["aggregations"][field]["sum_other_doc_count"]):
        return Counts(by_key, 0, matches)
    # OpenSearch can search even one shard in slices, each of which reports only its commonest.
    if view.shards > 1 or any(each.get("doc_count_error_upper_bound") for each in listed):
        by_key = of_keys(view, query, field, by_key)
    # No shard kept back a key that it has more often than the last of the list was counted.
    return Counts(by_key, listed[-1]["doc_count"] * view.shards, matches)
