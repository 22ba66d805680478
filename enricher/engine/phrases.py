"""Which of many phrases occur in the text of some documents, or as their keywords."""

from collections.abc import Iterable, Sequence
from itertools import product

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mappings
from enricher.engine.text_fields import TextFields, text_fields

# One request looks for this many phrases in one field, well within the engines' limit on clauses.
_MOST_ASKED = 200
# The most hits that one request asks for.
_HITS = 100
# One request looks for keywords in this many buckets, well within the engines' limit on those.
_MOST_BUCKETS = 20_000


def occurring(
    cluster: Cluster,
    searched: Sequence[Index],
    source_fields: Sequence[str],
    phrases: Iterable[str],
) -> set[str]:
    """Returns the phrases that a document inside the indices' filters has.

    A field that cannot be searched for phrases has none.
    """
    wanted = set(phrases)
    missing = set(wanted)
    for group in indices.groups(searched):
        if not missing:
            break
        fields = text_fields(source_fields, read_mappings(cluster, group).values())
        most = max(1, _MOST_ASKED // max(fields.count, 1))
        listed = sorted(missing) if fields.count else []
        for start in range(0, len(listed), most):
            missing -= _phrases_in_group(cluster, group, fields, listed[start : start + most])
    return wanted - missing


def held(
    cluster: Cluster, searched: Sequence[Index], fields: Sequence[str], values: Iterable[str]
) -> set[str]:
    """Returns the values that a document inside the indices' filters has in a keyword field."""
    listed, most = sorted(values), _MOST_BUCKETS // len(fields)
    parts = [listed[start : start + most] for start in range(0, len(listed), most)]
    present: set[str] = set()
    for group, part in product(indices.groups(searched), parts):
        body = {
            "query": documents.all_of(documents.alias_filter(group)),
            "size": 0,
            "aggs": {
                f: {"terms": {"field": f, "size": len(part), "include": part}} for f in fields
            },
        }
        answer = documents.search(cluster, indices.names(group), body).get("aggregations", {})
        present.update(bucket["key"] for each in answer.values() for bucket in each["buckets"])
    return present


def _phrases_in_group(
    cluster: Cluster, group: list[Index], fields: TextFields, phrases: list[str]
) -> set[str]:
    """Returns the phrases that some document of the group has.

    Each hit names the phrases that it has. The others are asked for again, until nothing hits.
    """
    clauses = {
        f"phrase {at}": {"filter": fields.match_phrase(phrase), "_name": f"phrase {at}"}
        for at, phrase in enumerate(phrases)
    }
    size = min(_HITS, *(index.result_window for index in group))
    while clauses:
        either = documents.any_of({"constant_score": each} for each in clauses.values())
        body = {
            "query": documents.all_of(documents.alias_filter(group), either),
            "size": size,
            "_source": False,
            "track_total_hits": False,
        }
        hits = documents.search(cluster, indices.names(group), body)["hits"]["hits"]
        matched = {name for hit in hits for name in hit.get("matched_queries", ())} & clauses.keys()
        clauses = {name: each for name, each in clauses.items() if name not in matched}
        if len(hits) < size or not matched:
            break
    return {phrase for at, phrase in enumerate(phrases) if f"phrase {at}" not in clauses}
