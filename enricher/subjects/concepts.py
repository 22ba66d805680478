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
# The longest id or preferred label, which is the most that our keyword fields index.
MAX_LENGTH = 256
# The kinds of label, as in SKOS. They are stored as these numbers, and sort in this order.
PREFERRED, ALTERNATIVE, HIDDEN = range(3)


class Label(NamedTuple):
    """One name of a concept. If its `language` is empty, it holds in every language."""

    kind: int
    language: str
    text: str


class Concept(NamedTuple):
    """One entry of a taxonomy. It is called a subject where a document is given it.

    Learning gives it a `weight`, which is how far saying its label makes it a subject, in log odds.
    It also gives it `cues`: other words that speak for it or against it, each with its strength.
    """

    id: str
    labels: Sequence[Label]
    parents: Sequence[str] = ()
    weight: float | None = None
    cues: tuple[tuple[str, float], ...] = ()

    def labels_in(self, language: str) -> list[Label]:
        """Returns its labels in a language, or all if it has none in that language.

        The first is a preferred label if the concept has any, even if only in another language.
        """
        labels = [label for label in self.labels if label.language in (language, "")]
        if not labels:
            return list(self.labels)
        return labels if labels[0].kind == self.labels[0].kind else [self.labels[0], *labels]


class Taxonomy:
    """A set of concepts, in the order of their ids. Get one from `taxonomy_of`.

    A concept's number is its place in that order. `language` is that of labels that state none.
    """

    def __init__(self, text: str) -> None:
        self.language, rows = json.loads(text)
        self.concepts = [_concept(*row) for row in rows]
        self.numbers = {concept.id: number for number, concept in enumerate(self.concepts)}
        self.digest = blake2b(text.encode(), digest_size=8).hexdigest()

    @cached_property
    def languages(self) -> set[str]:
        """The languages that it has labels in."""
        labels = (label for concept in self.concepts for label in concept.labels)
        return {label.language or self.language for label in labels}

    @cached_property
    def is_learnt(self) -> bool:
        """Whether learning made it, even if it was edited since. Then it needs no encoder."""
        return not self.concepts or any(concept.weight is not None for concept in self.concepts)

    def among(self, languages: Sequence[str]) -> list[str]:
        """Returns those of a profile's languages that it has labels in, or all if there is none."""
        return [code for code in languages if code in self.languages] or list(languages)

    def label(self, id: str, languages: Sequence[str]) -> str:
        """Returns the one label that a profile shows for a concept, in documents of any language.

        `languages` are the profile's. An id that the taxonomy lacks is its own label.
        """
        if id not in self.numbers:
            return id
        return self.concepts[self.numbers[id]].labels_in(self.among(languages)[0])[0].text

    def parents(self, id: str) -> Sequence[str]:
        return self.concepts[self.numbers[id]].parents if id in self.numbers else ()

    def with_ancestors(self, ids: Iterable[str]) -> list[str]:
        """Returns the ids, then their parents, then their grandparents and so on, each once."""
        lineage = list(dict.fromkeys(ids))
        seen = set(lineage)
        for id in lineage:  # The loop also visits what it appends.
            new_parents = [parent for parent in self.parents(id) if parent not in seen]
            lineage += new_parents
            seen.update(new_parents)
        return lineage

    def ids_for(self, typed: str) -> list[str]:
        """Returns the id that a user typed, or else the ids with that label in any language."""
        id = typed.strip().removeprefix("<").removesuffix(">")
        return [id] if id in self.numbers else self._ids_by_label.get(typed.strip().casefold(), [])

    @cached_property
    def _ids_by_label(self) -> dict[str, list[str]]:
        """The concepts with each case-folded label. Only those with the best kind of it count."""
        entries = {
            (label.kind, label.text.casefold(), concept.id)
            for concept in self.concepts
            for label in concept.labels
        }
        best_kinds: dict[str, int] = {}
        ids: dict[str, list[str]] = {}
        for kind, text, id in sorted(entries):
            if best_kinds.setdefault(text, kind) == kind:
                ids.setdefault(text, []).append(id)
        return ids


def _concept(
    id: str, labels: list[Any], parents: list[str], weight: float | None = None, cues: Any = ()
) -> Concept:
    return Concept(id, [Label(*each) for each in labels], parents, weight, tuple(map(tuple, cues)))


def to_json(concepts: Iterable[tuple[str, Concept]], language: str) -> Json:
    """Returns the concepts as a profile stores them. Raises ValueError if they are no taxonomy.

    Each comes with its place in the user's file, such as "line 3", for the error to name.
    """
    by_id: dict[str, Concept] = {}
    places: dict[str, str] = {}
    for place, concept in concepts:
        if concept.id in by_id:
            raise ValueError(
                f"{place}: the id {concept.id!r} is also on {places[concept.id]}. Keep one."
            )
        _check_labels(concept, place)
        by_id[concept.id], places[concept.id] = concept, place
    if not by_id:
        raise ValueError("it holds no concepts. Give SKOS, Annif's TSV or a table of id and label.")
    _check_parents(by_id, places)
    return stored_taxonomy(by_id.values(), language)


def stored_taxonomy(concepts: Iterable[Concept], language: str) -> Json:
    """Returns sound concepts as a profile stores them. There need not be any."""
    rows = [
        (id, sorted(set(labels)), sorted(set(parents)), weight, cues)[
            : 3 if weight is None and not cues else None
        ]
        for id, labels, parents, weight, cues in sorted(concepts, key=lambda concept: concept.id)
    ]
    # They are stored as one string, since options are often copied and compared.
    text = json.dumps([language, rows], ensure_ascii=False, separators=(",", ":"))
    return {"format": FORMAT, "concepts": text}


def _check_labels(concept: Concept, place: str) -> None:
    if not concept.labels:
        raise ValueError(f"{place}: it has no label. Give it one, or remove it.")
    preferred = [label.text for label in concept.labels if label.kind == PREFERRED]
    if max(map(len, [concept.id, *preferred])) > MAX_LENGTH:
        raise ValueError(f"{place}: its id or label is over {MAX_LENGTH} characters. Shorten it.")


def _check_parents(by_id: Mapping[str, Concept], places: Mapping[str, str]) -> None:
    for id, concept in by_id.items():
        for parent in concept.parents:
            if parent not in by_id:
                raise ValueError(
                    f"{places[id]}: the parent {parent!r:.100} is no concept here. "
                    "Add it, or correct the link."
                )
    try:
        TopologicalSorter({id: concept.parents for id, concept in by_id.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise ValueError(
            f"{places[cycle[0]]}: it is its own ancestor, by {' → '.join(cycle):.300}. "
            "Remove one of those links."
        ) from None


def taxonomy_of(stored: Mapping[str, Any]) -> Taxonomy:
    """Returns the taxonomy in what `to_json` made. Raises UsageError for anything else."""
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
