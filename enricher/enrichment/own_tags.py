"""The tags that people gave a document: reading them, and making them its subjects."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from enricher.results import Extraction, Subject
from enricher.text.fields import encodable, values_at

if TYPE_CHECKING:
    from enricher.subjects.edits import Edits

_REASON = "It is one of the document's own tags."


def read_tags(source: Mapping[str, Any], field: str) -> list[str]:
    """Returns the tags in a field, each once. A string is a list of them, with commas between.

    A string in an array is one tag, so that it may hold a comma. Numbers count by their value,
    since the engine can respell them.
    """
    tags: list[object] = []
    for value in values_at(source, field):
        if isinstance(value, str):
            tags += value.split(",")
        else:
            tags += value if isinstance(value, list | tuple) else [value]
    return list(dict.fromkeys(filter(None, map(_written, tags))))


def _written(tag: object) -> str:
    if isinstance(tag, str):
        return " ".join(encodable(tag).split())
    if isinstance(tag, float) and tag.is_integer():
        return str(int(tag))
    return str(tag) if type(tag) in (int, float) else ""


def with_own_tags(edits: "Edits", result: Extraction, tags: Sequence[str]) -> Extraction:
    """Returns a result whose subjects are those of the tags that the taxonomy has, if it has any."""
    if not edits.taxonomy or result.status == "failed":
        return result
    ids = dict.fromkeys(id for tag in tags for id in edits.taxonomy.ids_for(tag)[:1])
    own = [Subject(id, edits.subjects.label_of(id), 1.0, _REASON) for id in ids]
    return edits.with_subjects(result, own) if own else result
