"""Where a profile's text can be searched, by the mappings, and the query that searches it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from enricher.engine.mappings import mapped_fields
from enricher.errors import UsageError
from enricher.types import Json

_TEXT = ("text", "match_only_text", "search_as_you_type", "annotated_text")
_WHOLE = ("keyword", "wildcard")


@dataclass(frozen=True)
class TextFields:
    """The fields to search, `by_path` under each nested path, with "" for the root.

    `analyzed` also has their other analyzed forms, such as `title.english`. `lenient` is for
    indices that disagree on a field's type. `semantic` ones cannot be searched by their words.
    """

    by_path: Mapping[str, Sequence[str]]
    analyzed: frozenset[str]
    lenient: bool = False
    semantic: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [name for names in self.by_path.values() for name in names]

    @property
    def count(self) -> int:
        return len(self.names)

    def include(self, pattern: str) -> bool:
        """Whether a field as a query names it, with any boost or wildcard, holds source text."""
        name = pattern.partition("^")[0].replace("[", "[[]")
        return any(fnmatchcase(field, name) for field in self.analyzed)

    def match(self, text: str, boost: float = 1) -> Json:
        """A query for any of the words, by each field's own analyzer. Nothing is syntax here."""
        if not self.by_path:
            raise UsageError(semantic_notice(self.semantic))
        return self._multi_match({"query": text, "type": "most_fields"} | _boosted(boost))

    def match_best(self, text: str, boost: float) -> Json:
        """A query for any of the words, of which each counts in its best field only."""
        return self._multi_match({"query": text, "type": "cross_fields"} | _boosted(boost))

    def has_all(self, text: str) -> Json:
        """A query for the documents that have all the words in one field."""
        return self._multi_match({"query": text, "operator": "and"})

    def has_word(self, word: str) -> Json:
        """A query for one word in any field. Every document has a word that an analyzer drops."""
        return self._multi_match({"query": word, "operator": "and", "zero_terms_query": "all"})

    def match_term(self, word: str, boost: float) -> Json:
        """A query for one added word, which counts in its best field only and never twice."""
        return self._multi_match({"query": word, "boost": boost})

    def match_phrase(self, phrase: str) -> Json:
        """A query for the words in their order. A field with no positions matches nothing."""
        return self._multi_match({"query": phrase, "type": "phrase", "lenient": True})

    def match_near(self, words: str, distance: int, boost: float) -> Json:
        """A query for words within a distance of each other. The nearer, the higher the score."""
        phrase = {"query": words, "type": "phrase", "lenient": True}
        return self._multi_match(phrase | {"slop": distance, "boost": boost})

    def _multi_match(self, options: Json) -> Json:
        options |= {"lenient": True} if self.lenient else {}
        clauses = [
            _within(path, {"multi_match": options | {"fields": list(fields)}})
            for path, fields in self.by_path.items()
        ]
        return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses}}


def semantic_notice(fields: Sequence[str]) -> str:
    return (
        f"A search by words leaves out the semantic_text field {', '.join(map(repr, fields))}, "
        "where it would run inference and match nearly everything. Give it a text multi-field, or "
        "pass a semantic query of your own."
    )


def _boosted(boost: float) -> Json:
    return {} if boost == 1 else {"boost": boost}


def _within(path: str, query: Json) -> Json:
    nested = {"path": path, "query": query, "score_mode": "max", "ignore_unmapped": True}
    return {"nested": nested} if path else query


def text_fields(names: Sequence[str], mappings: Iterable[Json]) -> TextFields:
    """Returns where the named source fields can be searched, in indices with these mappings."""
    by_path: dict[str, dict[str, None]] = {}
    analyzed: set[str] = set()
    unsearchable: set[str] = set()
    semantic: set[str] = set()
    for mapping in mappings:
        mapped = dict(mapped_fields(mapping))
        for path, field in mapped.items():
            if not any(path == name or path.startswith(f"{name}.") for name in names):
                continue
            forms = list(_analyzed_forms(path, field))
            analyzed.update(forms)
            if forms or _is_indexed(field, _WHOLE):
                by_path.setdefault(_nested_path(path, mapped), {})[(forms or [path])[0]] = None
            else:
                unsearchable.add(path)
                semantic |= {path} if field.get("type") == "semantic_text" else set()
    if not (by_path or semantic):
        # Dynamic mapping may bring the fields at any moment.
        return TextFields({"": list(names)}, frozenset(names), lenient=True)
    searched = {path: list(fields) for path, fields in by_path.items()}
    clash = any(not unsearchable.isdisjoint(fields) for fields in searched.values())
    return TextFields(searched, frozenset(analyzed), clash, sorted(semantic))


def _analyzed_forms(path: str, field: Json) -> Iterator[str]:
    forms = {path: field} | {f"{path}.{k}": v for k, v in field.get("fields", {}).items()}
    return (name for name, form in forms.items() if _is_indexed(form, _TEXT))


def _is_indexed(field: Json, types: Sequence[str]) -> bool:
    return field.get("type") in types and field.get("index", True)


def _nested_path(path: str, mapped: Mapping[str, Json]) -> str:
    while path and mapped.get(path, {}).get("type") != "nested":
        path = path.rpartition(".")[0]
    return path
