"""Which documents a caller asks for, checked against the limits, and as Query DSL."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from enricher.errors import UsageError
from enricher.keys.roots import WORD
from enricher.pipeline.setup.tenants import key_fields
from enricher.search import matching
from enricher.search.searched_fields import check_avoids
from enricher.search.tag_fields import KEYPHRASES, filter_for
from enricher.search.typed import ALL, ANY, AUTO, MATCHES, MOST, Typed, read_typed
from enricher.search.view import QueryTooLongError, View
from enricher.text.fields import encodable
from enricher.types import Json

MAX_SIZE = 1000
MAX_TEXT = 10_000
MAX_KEYPHRASES = 100
MAX_DEPTH = 100


# Few good hits have most of a description's words: wanting that lowers MAP by a third. So it is
# given up where it leaves under `_FEW_HITS`, and under one in `_FEW_AMONG` of the documents that
# have any word, if those are more than `_FEW_HITS`.
_FEW_HITS, _FEW_AMONG = 200, 4


@dataclass(frozen=True)
class Selection:
    """The documents that a caller asks for.

    They match `query`, and have the words of `text` or the whole of it as a key. Each of `keys` is
    a field of tags with a value that it must hold. `match` is how many of the words the caller
    wants, and `rule` what that comes to. It `fell_back` if a stricter rule found too little.
    """

    text: str
    keys: tuple[tuple[str, str], ...]
    query: Json | None
    match: str = AUTO
    rule: str = ALL
    fell_back: bool = False

    @property
    def typed(self) -> Typed:
        return read_typed(self.text)

    @property
    def is_ranked(self) -> bool:
        return bool(self.text or self.query)

    @property
    def needed_phrases(self) -> list[str]:
        """The quoted phrases that every hit has. A description that falls back needs none."""
        is_loose = self.match == ANY or (self.rule == ANY and self.typed.is_description)
        return [] if is_loose else self.typed.phrases

    def settled(self, view: View) -> "Selection":
        """Returns the selection with its `rule`. Under `auto`, finding that can take requests.

        The keys have no say, so a facet's count is the total that choosing it gives.
        """
        if self.match != AUTO:
            return replace(self, rule=self.match)
        words = self.typed.words
        if not words or (len(self.text.split()) == 1 and WORD.fullmatch(self.text)):
            return self
        if matching.is_too_long(view, self.typed):
            return replace(self, rule=ANY, fell_back=True)

        def count(rule: str, most: int) -> int:
            return view.count_up_to(most, replace(self, keys=(), rule=rule).as_query(view))

        def finds_enough(rule: str) -> bool:
            if not self.typed.is_description:
                return count(rule, 1) > 0
            found = count(rule, _FEW_HITS)
            enough = max(found * _FEW_AMONG, _FEW_HITS)
            return found == _FEW_HITS or (found > 0 and count(ANY, enough + 1) <= enough)

        rules = [ALL] if self.typed.is_short else []
        rules += [MOST] if len(words) > 2 else []  # Most of two words is both.
        try:
            rule = next(filter(finds_enough, rules), ANY)
        except QueryTooLongError:  # An analyzer can make many clauses of one word.
            rule = ANY
        return replace(self, rule=rule, fell_back=rule != rules[0])

    def as_query(self, view: View) -> Json:
        """Returns the query for a selection that is `settled`, or has no text."""
        if self.query and view.mask.keys:
            check_avoids(self.query, view.fields_with_tags)
        elif self.query and view.shown.hides_any:
            check_avoids(self.query, view.fields_with_tags - set(key_fields(view.profile)))
        must = [self.query] if self.query else []
        if self.text:
            needs_phrases = bool(self.needed_phrases)
            must.insert(0, matching.words_query(view, self.typed, self.rule, needs_phrases))
            if self.match == AUTO and self.rule == ANY and not needs_phrases:
                must[0] = matching.with_telling_word(view, self.typed, must[0])
        whole = {"bool": {"must": must}} if len(must) > 1 else next(iter(must), {"match_all": {}})
        return self.filtered(view, whole)

    def filtered(self, view: View, query: Json) -> Json:
        """The query, among the documents that have the keys."""
        filters = [filter_for(view, *each) for each in self.keys]
        return {"bool": {"must": query, "filter": filters}} if filters else query

    def best_first(self, view: View, query: Json) -> Json:
        """The query, with those matches first that have the text as a phrase or as a tag."""
        return matching.best_first(view, self.typed, query) if self.text else query


def select(
    q: str = "",
    keyphrases: Sequence[str] = (),
    query: Mapping[str, Any] | None = None,
    filters: Mapping[str, Sequence[str]] | None = None,
    match: str = AUTO,
) -> Selection:
    """Returns the selection for a caller's arguments. Raises UsageError for one that is wrong."""
    if not isinstance(filters, Mapping | None):
        raise UsageError('filters must map fields to values, such as {"people": ["Ada Park"]}.')
    if match not in MATCHES:
        raise UsageError(f"match is {match!r:.60}. Use one of: {', '.join(MATCHES)}.")
    named = [(KEYPHRASES, keyphrases), *(filters or {}).items()]
    return Selection(
        checked_text("q", q).strip(),
        tuple(
            dict.fromkeys((name, key) for name, keys in named for key in checked_keys(name, keys))
        ),
        None if query is None else _checked_query(query),
        match,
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
