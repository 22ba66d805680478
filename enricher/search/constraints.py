"""A query taken apart: the text that expansion may widen, and the rest, which must still hold."""

import re
from dataclasses import dataclass, field
from typing import Any

from enricher.engine.text_fields import TextFields
from enricher.types import Json

_ONE_FIELD = ("match", "match_phrase", "match_phrase_prefix", "match_bool_prefix")
_MANY_FIELDS = ("multi_match", "combined_fields")
_WITH_SYNTAX = ("query_string", "simple_query_string")
_SYNTAX = re.compile(r"[:+|&!<>=\[{]|(?<!\w)-|\b(AND|NOT)\b")
# Each only rescores what its inner query matches.
_WRAPPERS = {"function_score": "query", "script_score": "query", "boosting": "positive"}


@dataclass
class Parts:
    """A query's texts, and its `constraint`: the query with each text clause taken as true."""

    texts: list[str] = field(default_factory=list)
    constraint: Json | None = None


def take_apart(query: Json | None, fields: TextFields) -> Parts:
    """Splits a query. All but text clauses on the source fields stays a constraint."""
    parts = Parts()
    parts.constraint = without_inner_hits(_relaxed(query, fields, parts.texts))
    return parts


def _relaxed(query: Any, fields: TextFields, texts: list[str]) -> Any:
    """Returns the query with its text clauses taken as true; None if nothing else is left.

    It appends the text of each such clause to `texts`.
    """
    if not isinstance(query, dict) or len(query) != 1:
        return query
    ((kind, body),) = query.items()
    if not isinstance(body, dict):
        return query
    if (text := _text_of(kind, body, fields)) is not None:
        texts.append(text)
        # Such a string can hold filters of its own, as in "status:public AND pump".
        return query if kind in _WITH_SYNTAX and _SYNTAX.search(text) else None
    if kind == "bool":
        return _relaxed_bool(body, fields, texts)
    if kind == "dis_max":
        return _relaxed_bool({"should": body.get("queries")}, fields, texts)
    if kind == "nested" and "query" in body:
        inner = _relaxed(body["query"], fields, texts)
        return inner and {kind: body | {"query": inner}}
    if _WRAPPERS.get(kind) in body:
        inner = _relaxed(body[_WRAPPERS[kind]], fields, texts)
        return query if "min_score" in body else inner
    return query


def _text_of(kind: str, body: Json, fields: TextFields) -> str | None:
    """Returns the text that a clause seeks in the source fields; None for any other clause."""
    if kind in _ONE_FIELD and len(body) == 1:
        ((name, value),) = body.items()
        named, text = [name], value.get("query") if isinstance(value, dict) else value
    elif kind in _MANY_FIELDS or kind in _WITH_SYNTAX:
        named = _listed(body.get("fields") or body.get("default_field") or "*")
        text = body.get("query")
    else:
        return None
    on_source = any(isinstance(name, str) and fields.include(name) for name in named)
    return text if on_source and isinstance(text, str) else None


def _relaxed_bool(body: Json, fields: TextFields, texts: list[str]) -> Json | None:
    must, should, filters, must_not = (
        _listed(body.get(name)) for name in ("must", "should", "filter", "must_not")
    )
    required = [_relaxed(each, fields, texts) for each in must]
    options = [_relaxed(each, fields, texts) for each in should]
    relaxed: Json = {
        "filter": [each for each in required if each is not None] + filters,
        "must_not": must_not,
    }
    # With nothing else required, one `should` clause must match whatever the minimum says.
    least = body.get("minimum_should_match")
    alone = not (must or filters)
    if any(each is not None for each in options) and (least is not None or alone):
        choice: list[Any] = [{"match_all": {}} if each is None else each for each in options]
        among: Json = {"should": choice} | (
            {} if least is None else {"minimum_should_match": least}
        )
        anchor: Json = {} if alone else {"filter": {"match_all": {}}}
        relaxed["filter"].append({"bool": among | anchor})
    filled = {name: clauses for name, clauses in relaxed.items() if clauses}
    return {"bool": filled} if filled else None


def _listed(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def without_inner_hits(node: Any) -> Any:
    """Returns a query without its `inner_hits`.

    The constraint is sent beside the query that it came from, and the engine refuses a name twice.
    """
    if isinstance(node, list):
        return [without_inner_hits(each) for each in node]
    if not isinstance(node, dict):
        return node
    return {
        key: without_inner_hits(value)
        for key, value in node.items()
        if not (key == "inner_hits" and "query" in node)
    }
