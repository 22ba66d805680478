"""Keyphrases counted over a result set: the commonest, the distinctive, and by prefix."""

import re
from collections.abc import Sequence
from functools import cache

from enricher.engine.documents import all_of
from enricher.extraction.lexicon.roots import Roots
from enricher.options import MAX_KEY
from enricher.search import tag_fields
from enricher.search.tag_fields import KEYPHRASES
from enricher.search.view import View
from enricher.types import Json

# Each shard reports this many of its own best at least, which keeps the sums close to exact.
_SHARD_SIZE = 500
# Tags are sparse, and the engine's default of 3 leaves a small result set with nothing.
_LEAST_DISTINCTIVE = 2
_GAP = r"[ \-]"
_roots = cache(Roots)


def counting(view: View, size: int, field: str = KEYPHRASES, **options: object) -> Json:
    """The `aggs` of a search whose answer `counted` reads."""
    return {
        field: {"terms": _over_keys(view, size, field) | options} | tag_fields.spelling(view, field)
    }


def _over_keys(view: View, size: int, field: str) -> Json:
    # One shard's counts are exact as they are.
    several = sum(index.shards for index in view.indices) > 1
    depth = {"shard_size": max(_SHARD_SIZE, 2 * size)} if several else {}
    return {"field": tag_fields.path(view, field), "size": size, **depth}


def counted(view: View, answer: Json, field: str = KEYPHRASES) -> list[Json]:
    return [
        {"key": each["key"], "count": each["doc_count"]}
        | tag_fields.described(view, field, each)
        | (
            {"background": each["bg_count"], "score": round(each["score"], 4)}
            if "score" in each
            else {}
        )
        for each in answer.get("aggregations", {}).get(field, {}).get("buckets", [])
    ]


def commonest(
    view: View, query: Json, size: int, field: str = KEYPHRASES, **options: object
) -> list[Json]:
    aggs = counting(view, size, field, **options)
    return counted(view, view.search(query, size=0, track_total_hits=False, aggs=aggs), field)


def distinctive(
    view: View, query: Json, size: int, field: str, chosen: Sequence[tuple[str, str]]
) -> list[Json]:
    """The keys much commoner among the matches than in the whole view, by the JLH score."""
    options = _over_keys(view, size, field) | {"min_doc_count": _LEAST_DISTINCTIVE}
    filters = [tag_fields.filter_for(view, *each) for each in chosen if each[0] == field]
    if without := [key for each in filters for key in each["terms"][options["field"]]]:
        options["exclude"] = without
    if view.bounds:
        # The engine leaves an alias's filter out of the background.
        options["background_filter"] = view.bounds
    aggs = {field: {"significant_terms": options} | tag_fields.spelling(view, field)}
    answer = view.search(query, size=0, aggs=aggs)
    return counted(view, answer, field)


def completions(view: View, query: Json, prefix: str, size: int) -> list[Json]:
    """The matches' commonest keys in which a word starts as `prefix` does, in either number."""
    typed = re.sub(r"\s+", " ", prefix.lower().replace("’", "'")).lstrip()
    if len(typed) > MAX_KEY:
        return []
    roots = _roots(view.profile.options.languages)
    spelt = (
        f"({'|'.join(map(_literal, sorted(roots[word])))})" if word else ""
        for word in re.split("[ -]", typed)
    )
    # Not `.*`: OpenSearch 2.19 has a shortcut for that, which fails past a shard's last key.
    pattern = f"(.+[ '\\-])?{_GAP.join(spelt)}.{{0,}}"
    holders = {"regexp": {view.profile.output.target: pattern}} if typed else None
    return commonest(view, all_of(query, holders), size, include=pattern)


def _literal(text: str) -> str:
    """In Lucene's expressions a backslash makes any sign literal, but a letter a class."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text).replace("oe", "(oe|œ)")
