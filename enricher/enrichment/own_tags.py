"""The tags that people gave a document: reading them, and making them its subjects."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from enricher.enrichment.output_fields import EXTRAS, OutputFields
from enricher.errors import UsageError
from enricher.results import Extraction, Subject
from enricher.text.fields import encodable, values_at
from enricher.types import Json

if TYPE_CHECKING:
    from enricher.subjects.edits import Edits

# The most fields that an error names.
_MOST_SUGGESTED = 20
_REASON = "It is one of the document's own tags."


def check_tags_field(field: str, output: OutputFields) -> None:
    """Raises UsageError if the field is one that tagging writes, or may come to write."""
    if field.partition(".")[0] in OutputFields(output.target, EXTRAS).names:
        raise UsageError(
            f"{field!r} is one of the fields that tagging writes. "
            "Give --tags-from a field that people fill."
        )


def no_tags_error(field: str, others: Iterable[str]) -> UsageError:
    """Returns the error for a field that holds no tag. `others` are the fields there are."""
    names = sorted(set(others) - {field})
    inside = [name for name in names if name.startswith(f"{field}.")]
    likely = inside or get_close_matches(field, names) or names[:_MOST_SUGGESTED]
    listed = f", such as {', '.join(repr(name[:80]) for name in likely)}" if likely else ""
    return UsageError(
        f"No document has a tag in {field!r}. Give --tags-from a field that holds an array of "
        f"tags, or a string of them with commas between{listed}."
    )


def held_out_report(held_out: Json) -> str:
    """Returns how well the subjects that people's tags taught did on other tagged documents."""
    return (
        "Learnt {tags:,} tags, and left out {left_out:,} as too rare. On {documents:,} held-out "
        "documents, at 3: precision {precision:.1f}, recall {recall:.1f}, F1 {f1:.1f}."
    ).format_map(held_out)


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
    """Returns a result with the tags that the taxonomy knows as its subjects, if it knows any."""
    if not edits.taxonomy or result.status == "failed":
        return result
    ids = dict.fromkeys(id for tag in tags for id in edits.taxonomy.ids_for(tag)[:1])
    own = [Subject(id, edits.subjects.label_of(id), 1.0, _REASON) for id in ids]
    return edits.with_subjects(result, own) if own else result
