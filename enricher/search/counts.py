"""Exact counts of the documents that have each key, whatever the shards and their deleted copies.

A shard reports only its own commonest keys, so the sums of a `terms` aggregation can be low. Keys
that a request names are reported by every shard, so a second request puts the sums right. The
engine's bounds on the error cannot stand in for that: Elasticsearch 9.1 can give 0 for a low sum.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from enricher.enrichment.output_fields import SUBJECTS, THEME
from enricher.search import tag_fields
from enricher.search.masks import Mask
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

    yield _exact(view, query, field, pattern, answer or ask(listing(view, field, size, pattern)))
    depth = min(_DEEP, _DEEP_IN_ALL // view.shards)
    if depth > max(_SHALLOW, 2 * size):
        yield _exact(view, query, field, pattern, ask(_terms(view, field, depth, depth, pattern)))


def of_keys(view: View, query: Json, field: str, keys: Collection[str]) -> dict[str, int]:
    """Returns how many matches have each of the keys. A key that none has is left out."""
    mask = _mask_of(view, field)
    if not (stored := mask.stored(keys)):
        return {}
    holders = tag_fields.having(view, query, {field: keys})
    answer = view.search(holders, size=0, aggs={field: tag_fields.over_keys(view, field, stored)})
    counted: dict[str, list[int]] = {}
    for each in tag_fields.buckets(answer, field):
        counted.setdefault(mask.shown(each["key"]), []).append(each["doc_count"])
    totals = {key: parts[0] for key, parts in counted.items()}
    # A document that has both a stand-in and its hidden key must count once.
    path = tag_fields.path(view, field)
    if split := {k: {"terms": {path: mask.stored([k])}} for k in counted if len(counted[k]) > 1}:
        answer = view.search(holders, size=0, aggs={field: {"filters": {"filters": split}}})
        totals |= {k: e["doc_count"] for k, e in answer["aggregations"][field]["buckets"].items()}
    return totals


def stand_ins(view: View, field: str, pattern: str | None) -> list[str]:
    """Returns the stand-ins that match a pattern, which Lucene and Python must read alike."""
    keys = _mask_of(view, field).standing_for
    return [key for key in keys if not pattern or re.fullmatch(pattern, key)]


def _mask_of(view: View, field: str) -> Mask:
    """Returns the mask for a field. Subjects and themes have none, as nothing stands in for one."""
    return Mask() if field in (SUBJECTS, THEME) else view.mask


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


def _exact(view: View, query: Json, field: str, pattern: str | None, answer: Json) -> Counts:
    """Returns the counts in an answer, after asking again for any that may be too low."""
    listed, matches = tag_fields.buckets(answer, field), answer["hits"]["total"]["value"]
    by_key = {
        e["key"]: e["doc_count"] for e in listed if tag_fields.is_shown(view, field, e["key"])
    }
    is_cut = bool(listed and answer["aggregations"][field]["sum_other_doc_count"])
    # OpenSearch can search even one shard in slices, each of which reports only its commonest.
    may_be_low = view.shards > 1 or any(each.get("doc_count_error_upper_bound") for each in listed)
    # The engine does not know the stand-ins, so each is counted by name.
    in_doubt = {*stand_ins(view, field, pattern), *(by_key if is_cut and may_be_low else ())}
    sure = {key: count for key, count in by_key.items() if key not in in_doubt}
    # No shard kept back a key that it has more often than the last of the list was counted.
    most_left = listed[-1]["doc_count"] * view.shards if is_cut else 0
    return Counts(sure | of_keys(view, query, field, sorted(in_doubt)), most_left, matches)
