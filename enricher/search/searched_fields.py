"""Whether a caller's own query can match the fields that we write.

A query that can match a hidden key can spell it out, one letter at a time.
"""

import re
from collections.abc import Iterable, Iterator, Set
from fnmatch import fnmatchcase
from typing import Any

from enricher.engine.mappings import mapped_fields
from enricher.enrichment.output_fields import EXTRAS, OutputFields
from enricher.errors import UsageError
from enricher.types import Json

# In these kinds of query, a field's name is a member of the body.
_ONE_FIELD = (
    *("match", "match_bool_prefix", "match_phrase", "match_phrase_prefix", "intervals"),
    *("fuzzy", "prefix", "range", "regexp", "span_term", "term", "terms", "terms_set", "wildcard"),
)
# These list their fields, and search all if they list none.
_MANY_FIELDS = (
    *("combined_fields", "more_like_this", "multi_match"),
    *("query_string", "simple_query_string"),
)
# In a query string, these signs end what comes before a field's name.
_SIGNS = re.compile(r'[+!()^\[\]"{}~*?/&|]')


def fields_with_tags(output: OutputFields, mappings: Iterable[Json]) -> frozenset[str]:
    """Returns our fields and their parts, and those that a mapping copies or points to them."""
    ours = {output.target, output.meta, *map(output.extra, EXTRAS)}
    found = set(ours)
    for mapping in mappings:
        mapped = dict(mapped_fields(mapping))
        filled = {path for path in mapped if path.partition(".")[0] in ours}
        filled |= {copy for path in filled for copy in _listed(mapped[path].get("copy_to"))}
        filled |= {
            f"{path}.{form}" for path in filled for form in mapped.get(path, {}).get("fields", ())
        }
        found |= filled | {path for path, field in mapped.items() if field.get("path") in filled}
    return frozenset(found)


def check_avoids(query: Json, fields: Set[str]) -> None:
    """Raises UsageError if a clause names one of the fields, or searches it without naming it."""
    for kind, name in _searched(query):
        pattern = name.strip().replace("[", "[[]")
        if any(fnmatchcase(field, pattern) for field in fields):
            raise UsageError(
                f"query: {kind!r} on {name!r:.60} would search the stored tags, which this alias "
                'does not allow. Name your own fields in full, as in "fields": ["title"], and '
                "choose tags with `keyphrases` and `filters`."
            )


def _searched(node: Any) -> Iterator[tuple[str, str]]:
    """Yields each clause's kind with each name, or pattern of names, that it searches."""
    if isinstance(node, list):
        for each in node:
            yield from _searched(each)
    for kind, body in node.items() if isinstance(node, dict) else ():
        if kind in _ONE_FIELD and isinstance(body, dict):
            yield from ((kind, name) for name in body)
        elif kind in _MANY_FIELDS and isinstance(body, dict):
            names = [*_listed(body.get("fields")), *_listed(body.get("default_field"))] or ["*"]
            names += _named_in(str(body.get("query"))) if kind == "query_string" else ()
            for suffix in ("", *_listed(body.get("quote_field_suffix"))):
                yield from ((kind, name.partition("^")[0] + suffix) for name in names)
        else:
            yield from _searched(body)


def _named_in(query_string: str) -> Iterator[str]:
    """Yields whatever may be a field's name. One with an escape may be any, so it counts as `*`."""
    for before in query_string.split(":")[:-1]:
        word = "".join(before.split()[-1:])
        if word.endswith("\\"):
            continue  # The colon is part of a value.
        is_plain = "\\" not in word and not word.endswith("*")
        # A boost's number can run into the next name.
        yield _SIGNS.split(word)[-1].lstrip("-.0123456789") if is_plain else "*"


def _listed(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list) else [value]) if each]
