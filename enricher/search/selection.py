"""Which documents a caller asks for, checked against the limits, and as Query DSL."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from enricher.engine.documents import any_of
from enricher.errors import UsageError
from enricher.options import MAX_KEY
from enricher.pipeline.setup.tenants import key_fields
from enricher.search.searched_fields import check_avoids
from enricher.search.tag_fields import KEYPHRASES, filter_for
from enricher.search.view import View
from enricher.text.fields import encodable
from enricher.types import Json

MAX_SIZE = 1000
MAX_TEXT = 10_000
MAX_KEYPHRASES = 100
MAX_DEPTH = 100


@dataclass(frozen=True)
class Selection:
    """The documents that a caller asks for.

    They match `query`, and have a word of `text` or the whole of it as a tag. Each of `keys` is a
    field of tags with a value that it must hold.
    """

    text: str
    keys: tuple[tuple[str, str], ...]
    query: Json | None

    def as_query(self, view: View) -> Json:
        if self.query and view.mask.keys:
            check_avoids(self.query, view.fields_with_tags)
        elif self.query and view.shown.hides_any:
            check_avoids(self.query, view.fields_with_tags - set(key_fields(view.profile)))
        must = [self._words(view)] if self.text else []
        must += [self.query] if self.query else []
        whole = {"bool": {"must": must}} if len(must) > 1 else next(iter(must), {"match_all": {}})
        return self.filtered(view, whole)

    def filtered(self, view: View, query: Json) -> Json:
        """The query, among the documents that have the keys."""
        filters = [filter_for(view, *each) for each in self.keys]
        return {"bool": {"must": query, "filter": filters}} if filters else query

    @property
    def is_ranked(self) -> bool:
        return bool(self.text or self.query)

    def _words(self, view: View) -> Json:
        """Returns a query for the text's words, or for the whole text as a tag.

        A tag finds its documents although their text may spell it otherwise.
        """
        matching = view.fields.match(self.text)
        if len(self.text) > MAX_KEY:
            return matching
        tagged = {"terms": {view.profile.output.target: view.keys_in_query(self.text)}}
        return any_of([matching, tagged])


def select(
    q: str = "",
    keyphrases: Sequence[str] = (),
    query: Mapping[str, Any] | None = None,
    filters: Mapping[str, Sequence[str]] | None = None,
) -> Selection:
    """Returns the selection for a caller's arguments. Raises UsageError for one that is wrong."""
    if not isinstance(filters, Mapping | None):
        raise UsageError('filters must map fields to values, such as {"people": ["Ada Park"]}.')
    named = [(KEYPHRASES, keyphrases), *(filters or {}).items()]
    return Selection(
        checked_text("q", q).strip(),
        tuple(
            dict.fromkeys((name, key) for name, keys in named for key in checked_keys(name, keys))
        ),
        None if query is None else _checked_query(query),
    )


def checked_keys(name: str, given: object) -> list[str]:
    keys = [given] if isinstance(given, str) else given
    if not isinstance(keys, list | tuple | set | frozenset) or len(keys) > MAX_KEYPHRASES:
        raise UsageError(f"{name!s:.60} must be a list of at most {MAX_KEYPHRASES} keys.")
    return [checked_text("A keyphrase", key) for key in keys]


def checked_text(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise UsageError(f"{name} must be a string, not {text!r:.60}.")
    if len(text) > MAX_TEXT:
        raise UsageError(f"{name} has {len(text):,} characters. Use at most {MAX_TEXT:,}.")
    return encodable(text)


def checked_number(name: str, number: object, least: int, most: int = MAX_SIZE) -> int:
    if isinstance(number, bool) or not isinstance(number, int) or not least <= number <= most:
        raise UsageError(f"{name} is {number!r:.60}. Use a whole number from {least} to {most:,}.")
    return number


def _checked_query(query: object) -> Json | None:
    """Returns a checked copy of the query, so that no answer shares a part with the caller's."""
    if not isinstance(query, Mapping) or len(query) > 1 or "query" in query:
        raise UsageError(
            'query must be one Query DSL clause, such as {"match": {"title": "heat"}}, and not '
            'a whole search body. Pass what stands under its "query".'
        )
    level: list[Any] = [query]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for node in level
            for child in (node.values() if isinstance(node, Mapping) else node)
            if isinstance(child, Mapping | list | tuple)
        ]
    if level:
        raise UsageError(f"query is nested more than {MAX_DEPTH} deep. Flatten it.")
    try:
        copy: Json = json.loads(json.dumps(dict(query), allow_nan=False))
    except (TypeError, ValueError) as error:
        raise UsageError(f"query is not JSON: {error}. Use strings for dates.") from None
    return copy or None
