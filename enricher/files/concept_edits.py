"""Changes a file's concepts before they are stored: mends its faults, and does what a user asks."""

import logging
from collections.abc import Iterable, Mapping, Sequence, Set
from graphlib import TopologicalSorter

import numpy as np

from enricher.languages.codes import language_code
from enricher.subjects.concepts import PREFERRED, Concept, Label, Taxonomy

log = logging.getLogger(__name__)

# A concept with the words that name its place in a message, such as "line 3".
Placed = tuple[str, Concept]
# A warning names at most this many concepts.
_NAMED = 5


def mended(concepts: Sequence[Placed], name: str) -> list[Placed]:
    """Returns the concepts less those with no label, and less the links that make a cycle.

    Nothing tells which link of a cycle is the wrong one, so all go, and its concepts stay.
    """
    parents = {concept.id: concept.parents for _, concept in concepts}
    if cycles := _links_in_cycles(parents):
        in_cycles = {id for id, _ in cycles}
        _warn(
            name,
            "each of these is its own ancestor, so the links between them are left out",
            [each for each in concepts if each[1].id in in_cycles],
        )
    if blank := [each for each in concepts if not each[1].labels]:
        _warn(name, "left out what has no label", blank)
    kept = [each for each in concepts if each[1].labels]
    gone = parents.keys() - {concept.id for _, concept in kept}

    def kept_parents(concept: Concept) -> list[str]:
        """A parent that is left out is replaced by its own."""
        found = [parent for parent in concept.parents if (concept.id, parent) not in cycles]
        for id in found:  # The loop also visits what it appends.
            above = parents[id] if id in gone else ()
            found += [each for each in above if (id, each) not in cycles and each not in found]
        return [id for id in found if id not in gone]

    return [(place, concept._replace(parents=kept_parents(concept))) for place, concept in kept]


def _links_in_cycles(parents: Mapping[str, Sequence[str]]) -> Set[tuple[str, str]]:
    from scipy.sparse import coo_array, csgraph  # It is slow to import.

    numbers = {id: number for number, id in enumerate(parents)}
    links = [(id, parent) for id in parents for parent in parents[id] if parent in numbers]
    ends = np.array([(numbers[id], numbers[parent]) for id, parent in links], int).reshape(-1, 2)
    graph = coo_array((np.ones(len(links)), ends.T), (len(numbers) + 1,) * 2)
    _, parts = csgraph.connected_components(graph, connection="strong")
    return {(id, parent) for id, parent in links if parts[numbers[id]] == parts[numbers[parent]]}


def _warn(name: str, what: str, concepts: Sequence[Placed]) -> None:
    named = [
        place if not each.id or place.startswith("concept") else f"{each.id!r:.100} on {place}"
        for place, each in concepts[:_NAMED]
    ]
    more = f" and {len(concepts) - _NAMED:,} more" if len(concepts) > _NAMED else ""
    log.warning("Taxonomy %s: %s: %s%s. Correct the file.", name, what, ", ".join(named), more)


def without_branches(taxonomy: Taxonomy, branches: Iterable[str]) -> list[Concept]:
    """Returns the concepts less those that are named, and less all that stand only under them."""
    gone = {_branch_id(taxonomy, branch) for branch in branches}
    parents = {concept.id: concept.parents for concept in taxonomy.concepts}
    for id in TopologicalSorter(parents).static_order():
        if parents[id] and gone.issuperset(parents[id]):
            gone.add(id)
    if len(gone) == len(parents):
        raise ValueError("without those branches, no concept is left. Leave out fewer.")
    return [
        concept._replace(parents=[parent for parent in concept.parents if parent not in gone])
        for concept in taxonomy.concepts
        if concept.id not in gone
    ]


def _branch_id(taxonomy: Taxonomy, branch: str) -> str:
    ids = taxonomy.ids_for(branch)
    if not ids:
        raise ValueError(f"it has no branch {branch!r:.100}. Give a concept's id or its label.")
    if len(ids) > 1:
        raise ValueError(
            f"several concepts are named {branch!r:.100}: {', '.join(ids):.300}. Give one's id."
        )
    return ids[0]


def shown_in(concepts: Sequence[Concept], unstated: str, asked: str) -> tuple[list[Concept], str]:
    """Returns the concepts so that they show their labels in the language that is `asked`.

    It also returns the language of the labels that state none, which was taken to be `unstated`.
    A profile shows such a label before any other, so each concept gains one.
    """
    code = language_code(asked) or asked
    stated = {each.language for c in concepts for each in c.labels if each.kind == PREFERRED}
    if not language_code(asked) and asked not in stated - {""}:
        raise ValueError(f"{asked!r:.40} is no language. Give a code, such as de.")
    if code not in stated:
        if stated == {""} or code == unstated:
            return list(concepts), code
        languages = ", ".join(sorted({each or unstated for each in stated}))
        raise ValueError(f"it has no labels in {code}. Choose one of: {languages:.200}.")

    def labels(concept: Concept) -> Sequence[Label]:
        chosen = [each for each in concept.labels if each[:2] == (PREFERRED, code)]
        if not chosen:
            return concept.labels
        restated = (
            each._replace(language=unstated) if unstated and each[:2] == (PREFERRED, "") else each
            for each in concept.labels
        )
        return [chosen[0]._replace(language=""), *restated]

    return [concept._replace(labels=labels(concept)) for concept in concepts], unstated or code
