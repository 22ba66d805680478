"""A caller's own Query DSL runs with our credentials, so only harmless kinds of query may pass.

It is a list of what is allowed: the engines and their plugins keep adding queries that read other
indices, run scripts or call models.
"""

from typing import Any

from enricher.errors import UsageError

# Their options are plain values.
_LEAVES = frozenset(
    {
        "combined_fields",
        "exists",
        "fuzzy",
        "geo_bounding_box",
        "geo_distance",
        "ids",
        "match",
        "match_all",
        "match_bool_prefix",
        "match_none",
        "match_phrase",
        "match_phrase_prefix",
        "multi_match",
        "prefix",
        "query_string",
        "range",
        "simple_query_string",
        "term",
        "terms",
        "wildcard",
    }
)
# For each, the members that hold queries. Others must be among the options below, since the engines
# also take old spellings such as `mustNot`, and `inner_hits` can hold scripts.
_COMPOUNDS = {
    "bool": ("must", "filter", "should", "must_not"),
    "boosting": ("positive", "negative"),
    "constant_score": ("filter",),
    "dis_max": ("queries",),
    "nested": ("query",),
}
_OPTIONS = (
    "_name",
    "adjust_pure_negative",
    "boost",
    "ignore_unmapped",
    "minimum_should_match",
    "negative_boost",
    "path",
    "score_mode",
    "tie_breaker",
)
ALLOWED = sorted([*_LEAVES, *_COMPOUNDS])


def check_query(query: Any) -> None:
    if not isinstance(query, dict) or len(query) != 1:
        raise UsageError('query: each query is an object with one member, such as {"term": {…}}.')
    ((kind, body),) = query.items()
    if kind not in ALLOWED:
        raise UsageError(
            f"query: {kind!r:.60} is not allowed over HTTP. Use only {', '.join(ALLOWED)}."
        )
    if not isinstance(body, dict):
        raise UsageError(f"query: {kind!r} takes an object. Correct the query.")
    if kind == "terms" and any(isinstance(each, dict) for each in body.values()):
        raise UsageError("query: a terms lookup is not allowed over HTTP. List the terms.")
    for name, member in body.items() if kind in _COMPOUNDS else ():
        if name in _COMPOUNDS[kind]:
            for inner in member if isinstance(member, list) else [member]:
                check_query(inner)
        elif name not in _OPTIONS or isinstance(member, dict | list):
            raise UsageError(f"query: {name!r:.60} is not allowed in {kind!r}. Leave it out.")
