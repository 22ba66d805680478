"""Gives subjects their ids, which links and saved searches hold, and so must outlast learning."""

from collections.abc import Iterable, Sequence

from enricher.keys.vocabulary.naming import words_of
from enricher.learning.slugs import new_id
from enricher.subjects.concepts import HIDDEN, PREFERRED, Concept


def with_ids(concepts: Sequence[Concept], earlier: Sequence[Concept]) -> list[Concept]:
    """Returns the concepts with their ids. One that shares a label with an earlier one has its id.

    No other gets the id of an earlier concept, so a link never leads to another subject.
    """
    ids: dict[str, str] = {}
    taken: set[str] = set()
    # Preferred labels decide first, as twins may have been parted or joined since.
    for worst_kind in (PREFERRED, HIDDEN):
        by_label = {name: each.id for each in earlier for name in _names(each, worst_kind)}
        for concept in concepts:
            found = filter(None, map(by_label.get, _names(concept, worst_kind)))
            if concept.id not in ids and (free := [id for id in found if id not in taken]):
                ids[concept.id] = free[0]
                taken.add(free[0])
    taken.update(each.id for each in earlier)
    for concept in sorted(concepts, key=lambda each: (len(each.id), each.id)):
        if concept.id not in ids:
            ids[concept.id] = new_id(concept.id, taken, "subject")
            taken.add(ids[concept.id])
    return [
        each._replace(id=ids[each.id], parents=[ids[parent] for parent in each.parents])
        for each in concepts
    ]


def _names(concept: Concept, worst_kind: int) -> list[str]:
    """Returns a concept's labels down to some kind, less their case, spaces and hyphens."""
    return ["".join(words_of(label.text)) for label in concept.labels if label.kind <= worst_kind]


def across_languages(drafts: Iterable[Sequence[Concept]]) -> list[Concept]:
    """Joins the concepts that several languages have under one id. The first language decides."""
    joined: dict[str, Concept] = {}
    for concepts in drafts:
        earlier = set(joined)
        for concept in concepts:
            if concept.id not in earlier:
                joined[concept.id] = concept
                continue
            first = joined[concept.id]
            cues = tuple((dict(concept.cues) | dict(first.cues)).items())
            joined[concept.id] = first._replace(labels=[*first.labels, *concept.labels], cues=cues)
    return list(joined.values())
