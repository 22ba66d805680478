"""A taxonomy's concepts, checked, and the JSON that a profile stores them as."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from hashlib import blake2b
from typing import Any, NamedTuple

from enricher.errors import UsageError
from enricher.types import Json

FORMAT = 1
MAX_CONCEPTS = 100_000
# The most that our keyword fields index.
MAX_LENGTH = 256
PREFERRED, ALTERNATIVE, HIDDEN = range(3)


class Label(NamedTuple):
    """A concept's name. With no `language`, it holds in all."""

    kind: int
    language: str
    text: str


class Concept(NamedTuple):
    id: str
    labels: Sequence[Label]
    parents: Sequence[str] = ()

    def labels_in(self, language: str) -> list[Label]:
        """Its labels in a language, or else all. The first is a preferred one, if it has any."""
        own = [e for e in self.labels if e.language in (language, "")] or list(self.labels)
        return own if own[0].kind == self.labels[0].kind else [self.labels[0], *own]


class Taxonomy:
    """Concepts in the order of their ids. `language` is that of the labels that state none."""

    def __init__(self, text: str) -> None:
        self.language, rows = json.loads(text)
        self.concepts = [Concept(id, [Label(*e) for e in own], up) for id, own, up in rows]
        self.numbers = {each.id: at for at, each in enumerate(self.concepts)}
        self.digest = blake2b(text.encode(), digest_size=8).hexdigest()

    @cached_property
    def languages(self) -> set[str]:
        return {e.language or self.language for each in self.concepts for e in each.labels}

    def among(self, languages: Sequence[str]) -> list[str]:
        """Those of a profile's languages that it is written in; failing any, all of them."""
        return [each for each in languages if each in self.languages] or list(languages)

    def label(self, id: str, languages: Sequence[str]) -> str:
        """The one name that a concept has under a profile, whatever a document's language."""
        if id not in self.numbers:
            return id
        return self.concepts[self.numbers[id]].labels_in(self.among(languages)[0])[0].text

    def parents(self, id: str) -> Sequence[str]:
        return self.concepts[self.numbers[id]].parents if id in self.numbers else ()

    def with_ancestors(self, ids: Iterable[str]) -> list[str]:
        found = list(dict.fromkeys(ids))
        seen = set(found)
        for id in found:
            found += (new := [each for each in self.parents(id) if each not in seen])
            seen.update(new)
        return found

    def ids_for(self, typed: str) -> list[str]:
        """The concept with that id, or else those with that label in any case or language."""
        id = typed.strip().removeprefix("<").removesuffix(">")
        return [id] if id in self.numbers else self._by_label.get(typed.strip().casefold(), [])

    @cached_property
    def _by_label(self) -> dict[str, list[str]]:
        best: dict[str, tuple[int, list[str]]] = {}
        for kind, text, id in sorted(
            {(e.kind, e.text.casefold(), each.id) for each in self.concepts for e in each.labels}
        ):
            if best.setdefault(text, (kind, []))[0] == kind:
                best[text][1].append(id)
        return {text: ids for text, (_, ids) in best.items()}


def to_json(concepts: Iterable[tuple[str, Concept]], language: str) -> Json:
    """Checks concepts, each with the place that a message should name. Raises ValueError."""
    found: dict[str, Concept] = {}
    places: dict[str, str] = {}
    for place, each in concepts:
        if each.id in found:
            raise ValueError(f"{place}: the id {each.id!r} is also on {places[each.id]}. Keep one.")
        if not each.labels:
            raise ValueError(f"{place}: it has no label. Give it one, or remove it.")
        if max(len(each.id), *(len(e.text) for e in each.labels if not e.kind), 0) > MAX_LENGTH:
            raise ValueError(
                f"{place}: its id or label is over {MAX_LENGTH} characters. Shorten it."
            )
        found[each.id], places[each.id] = each, place
    if not found:
        raise ValueError("it holds no concepts. Give SKOS, Annif's TSV or a table of id and label.")
    for each in found.values():
        for parent in set(each.parents).difference(found):
            raise ValueError(
                f"{places[each.id]}: the parent {parent!r:.100} is no concept here. "
                "Add it, or correct the link."
            )
    try:
        TopologicalSorter({id: each.parents for id, each in found.items()}).prepare()
    except CycleError as error:
        ring = error.args[1][::-1]
        raise ValueError(
            f"{places[ring[0]]}: it is its own ancestor, by {' → '.join(ring):.300}. "
            "Remove one of those links."
        ) from None
    rows = [(id, sorted({*e.labels}), sorted({*e.parents})) for id, e in sorted(found.items())]
    # One string, since options are often copied and compared.
    text = json.dumps([language, rows], ensure_ascii=False, separators=(",", ":"))
    return {"format": FORMAT, "concepts": text}


def taxonomy_of(stored: Mapping[str, Any]) -> Taxonomy:
    """The taxonomy in what `to_json` made. Raises UsageError for anything else."""
    try:
        if stored["format"] > FORMAT:
            raise UsageError("The taxonomy was saved by a later release. Upgrade this one.")
        return _parsed(stored["concepts"])
    except UsageError:
        raise
    except (TypeError, ValueError, KeyError, AttributeError):
        raise UsageError(
            "The taxonomy is damaged, or is none. Read its file with `read_taxonomy` or --taxonomy."
        ) from None


_parsed = lru_cache(8)(Taxonomy)
