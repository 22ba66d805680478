"""What the editor's table shows beside a tag: some of its documents, and how to name it."""

from collections.abc import Sequence

from enricher.enrichment.output_fields import SUBJECTS, THEME
from enricher.keys.typed import as_key
from enricher.keys.vocabulary.edits import entries
from enricher.keys.vocabulary.naming import SUBJECT_PREFIX, THEME_PREFIX
from enricher.options import MAX_KEY
from enricher.search import tag_fields
from enricher.search.hits import example
from enricher.search.view import View
from enricher.subjects.edits import OF_SUBJECTS, OF_THEMES
from enricher.types import Json

# How many documents are shown for a tag.
_EXAMPLES = 2


def rows(view: View, field: str, keys: Sequence[str]) -> list[Json]:
    """Returns each of a facet's keys with its `phrase` and its `examples`."""
    examples = _examples(view, field, keys)
    merged = {each.place[1]: each.into for each in entries(view.vocabulary) if each.kind == "merge"}

    def phrase(key: str) -> str:
        if field not in (SUBJECTS, THEME) or key not in examples:
            return key
        edits = view.shown.edits
        kind, edited, prefix = OF_SUBJECTS, edits.subjects, SUBJECT_PREFIX
        if field == THEME:
            kind, edited, prefix = OF_THEMES, edits.themes, THEME_PREFIX
        if view.is_tenant and key in edited.labels:  # It may not know the label from before.
            return edited.labels[key]
        name = prefix + edited.label_of(key)
        if len(name) > MAX_KEY or edits.named(kind, name) != [key]:
            name = prefix + key
        return merged.get(as_key(name), name)  # A merge into a new name renames it.

    return [{"key": key, "phrase": phrase(key), "examples": examples.get(key, [])} for key in keys]


def _examples(view: View, field: str, keys: Sequence[str]) -> dict[str, list[Json]]:
    tag_fields.path(view, field)  # It refuses a field that the profile lacks.
    values = view.shown.theme_values(keys) if field == THEME else keys
    if not (values := [each for each in values if tag_fields.is_shown(view, field, each)]):
        return {}
    source = list(view.profile.fields) if view.has_source else False
    some = {"aggs": {"some": {"top_hits": {"size": _EXAMPLES, "_source": source}}}}
    aggs = {field: tag_fields.over_keys(view, field, values) | some}
    answer = view.search(tag_fields.having_any(view, {field: values}), size=0, aggs=aggs)
    return {
        (field == THEME and view.shown.theme_id(bucket["key"])) or bucket["key"]: [
            example(view, hit) for hit in bucket["some"]["hits"]["hits"]
        ]
        for bucket in tag_fields.buckets(answer, field)
    }
