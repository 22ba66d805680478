"""Finds the fields whose HTML an analyzer takes for words. It only searches."""

import re
from collections.abc import Iterator, Sequence

from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.documents import all_of
from enricher.engine.indices import Index
from enricher.engine.mappings import mapped_fields
from enricher.engine.sampling import hits_across
from enricher.engine.text_fields import text_fields
from enricher.text.clean.markup import has_markup
from enricher.text.fields import field_values
from enricher.types import Json

# The most documents that are read, and about the most characters.
_SAMPLE = (100, 2_000_000)
_TAG = re.compile(r"<[^<>]*>")
_NAME_IN_TAG = re.compile(r"(?:(?<=<)|(?<=\s)(?=\w+=))[a-z][a-z0-9]*(?=[\s=>])")


def fields_with_indexed_markup(
    cluster: Cluster, index: Index, source_fields: Sequence[str], mapping: Json
) -> Iterator[tuple[str, str]]:
    """Yields each field in which a search finds a name from a tag, with that name."""

    def size(source: Json) -> int:
        return sum(map(len, field_values(source, source_fields)))

    hits = list(hits_across(cluster, [index], source_fields, *_SAMPLE, size))
    fields, mapped = text_fields(source_fields, [mapping]), dict(mapped_fields(mapping))
    for searched in sorted(fields.analyzed.intersection(fields.names)):
        # A multi-field has its parent's text.
        field = searched if searched in mapped else searched.rpartition(".")[0]
        for id, name in _names_in_tags(hits, field):
            has_name = text_fields([field], [mapping]).match(name)
            if documents.count(cluster, [index], all_of({"ids": {"values": [id]}}, has_name)):
                yield field, name
                break


def _names_in_tags(hits: Sequence[Json], field: str) -> list[tuple[str, str]]:
    """Returns a few names that a document has only inside its tags, each after its id."""
    found: dict[str, str] = {}
    for hit in hits:
        value = " ".join(field_values(hit.get("_source", {}), [field]))
        if has_markup(value):
            seen = set(re.findall(r"[a-z0-9]+", _TAG.sub(" ", value).lower()))
            names = (name for tag in _TAG.findall(value) for name in _NAME_IN_TAG.findall(tag))
            # An analyzer that stems could take a longer word of the text for the name.
            unseen = (n for n in set(names) if not any(w.startswith(n) for w in seen if len(n) > 2))
            found |= {name: hit["_id"] for name in unseen if name not in seen}
    longest = sorted(found, key=lambda name: (-len(name), name))[:3]
    return [(found[name], name) for name in longest]


def markup_notice(field: str, name: str) -> str:
    return (
        f"The field {field!r} holds HTML that its analyzer does not strip, so a search for "
        f"{name!r} finds its tags, and a tag can break a phrase. The keyphrases are not affected. "
        'Give the field an analyzer with "char_filter": ["html_strip"] in a new index, and copy '
        "the documents there: see docs/guides/reindex.md."
    )
