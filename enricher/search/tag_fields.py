"""Filters, facets and labels for the fields of tags: keyphrases, entities, subjects and themes."""

import logging
from collections.abc import Collection, Mapping, Sequence

from enricher.engine.documents import all_of, any_of
from enricher.enrichment.output_fields import ENTITY_FIELDS, SUBJECT_LABELS, SUBJECTS, THEME
from enricher.errors import UsageError
from enricher.search.view import View
from enricher.types import Json

log = logging.getLogger(__name__)

KEYPHRASES = "keyphrases"


def in_use(view: View) -> list[str]:
    """The fields beside the keyphrases that the profile fills."""
    return [each for each in view.profile.output.extras if each != SUBJECT_LABELS]


def path(view: View, field: str) -> str:
    """A field's name in the documents."""
    if field == KEYPHRASES:
        return view.profile.output.target
    if field not in in_use(view):
        raise UsageError(
            f"{view.name!r} has no {field!r:.60}. "
            f"Use one of: {', '.join([KEYPHRASES, *in_use(view)])}; "
            "`enricher learn` adds subjects and themes, and `enricher init --entities` names."
        )
    return view.profile.output.extra(field)


def filter_for(view: View, field: str, typed: str) -> Json:
    """Matches the documents that have what a person typed: a key, an id, a label or a variant."""
    name = path(view, field)
    if field == SUBJECTS:
        values = view.shown.edits.subjects_for(typed)
    elif field == THEME:
        values = view.shown.theme_values(view.shown.edits.themes_for(typed))
    else:
        values = view.keys_for(typed, name)
    if not values:
        log.warning(
            "There is no %s %.100r. Give one's id or label.", field.removesuffix("s"), typed
        )
    return {"terms": {name: values}}


def is_shown(view: View, field: str, stored: str) -> bool:
    """Whether a stored value may be listed as it is."""
    if field == SUBJECTS:
        return view.shown.has_subject(stored)
    return (
        view.shown.theme_id(stored) is not None if field == THEME else stored not in view.mask.keys
    )


def having(view: View, query: Json, keys: Mapping[str, Collection[str]]) -> Json:
    """Returns a query for the matches that have any of the keys, which are given by field."""
    return all_of(query, having_any(view, keys))


def having_any(view: View, keys: Mapping[str, Collection[str]]) -> Json:
    return any_of({"terms": {path(view, field): list(listed)}} for field, listed in keys.items())


def over_keys(view: View, field: str, keys: Collection[str]) -> Json:
    """Returns an aggregation with a bucket for each of the keys, to which every shard adds."""
    return {"terms": {"field": path(view, field), "size": len(keys), "include": list(keys)}}


def buckets(answer: Json, field: str) -> list[Json]:
    return list(answer.get("aggregations", {}).get(field, {}).get("buckets", []))


def labelled(
    view: View, query: Json, counted: Mapping[str, Mapping[str, Json]]
) -> dict[str, list[Json]]:
    """Returns each field's facets: a key with its figures, `label`, and a subject's `parents`."""
    written = _written(view, query, {f: counted[f] for f in ENTITY_FIELDS if counted.get(f)})
    return {
        field: [
            {"key": key, **figures, **_described(view, field, key, written.get((field, key)))}
            for key, figures in by_key.items()
        ]
        for field, by_key in counted.items()
    }


def _written(
    view: View, query: Json, names: Mapping[str, Collection[str]]
) -> dict[tuple[str, str], str]:
    """How one of the matches writes each name, by its field and key."""
    if not (names and view.has_source):
        return {}
    output = view.profile.output
    one = {"aggs": {"one": {"top_hits": {"size": 1, "_source": [output.meta_path("entities")]}}}}
    aggs = {field: over_keys(view, field, keys) | one for field, keys in names.items()}
    answer = view.search(having(view, query, names), size=0, aggs=aggs)
    return {
        (field, bucket["key"]): entity["label"]
        for field in names
        for bucket in buckets(answer, field)
        for meta in [bucket["one"]["hits"]["hits"][0].get("_source", {}).get(output.meta)]
        if isinstance(meta, dict)
        for entity in reversed(_sound(meta.get("entities"), ("key", "label")))
        if entity["key"] == bucket["key"]
    }


def _described(view: View, field: str, key: str, written: str | None) -> Json:
    if field == KEYPHRASES:
        return {"label": view.labels(key) or key}
    if field == SUBJECTS:
        edits = view.shown.edits
        return {"label": edits.subjects.label(key), "parents": edits.parents(key)}
    if field == THEME:  # Documents store its label, and its facet has the id as its key.
        id = view.shown.theme_id(key) or key
        return {"key": id, "label": view.shown.edits.themes.label(id)}
    return {"label": view.label_of_name(key, written)}


def labelled_as(hits: Sequence[Json], facets: Sequence[Json]) -> list[Json]:
    """Returns the facets, labelled as the best hits write them.

    Unless it was learnt, only the hits know that "imf" is written "IMF".
    """
    labels = hits_labels(hits)
    return [each | {"label": labels.get(each["key"], each["label"])} for each in facets]


def hits_labels(hits: Sequence[Json]) -> dict[str, str]:
    """Returns each key's label, as the best hit that has the key writes it."""
    labels: dict[str, str] = {}
    for hit in reversed(hits):
        labels.update(zip(hit["keyphrases"], hit["labels"], strict=True))
    return labels


def of_hit(view: View, source: Mapping[str, object]) -> Json:
    """A hit's `entities`, `subjects` and `theme`, if the profile has them and they are sound."""
    meta, options = view.profile.output.stored_meta(source), view.profile.options
    extras: Json = {}
    if options.entities:
        entities = _sound(meta.get("entities"), ("key", "type", "label"))
        extras["entities"] = [
            e | {"label": view.label_of_name(e["key"], e["label"])} for e in entities
        ]
    if options.taxonomy_in_use:
        extras["subjects"] = _sound(meta.get("subjects"), ("id", "label", "reason"))
    if options.themes is not None:
        extras[THEME] = next(iter(_sound([meta.get(THEME)], ("id", "label"))), None)
    return extras


def _sound(value: object, names: Sequence[str]) -> list[Json]:
    """Returns the objects in a stored list that have a string under each of the names."""
    listed = value if isinstance(value, list) else []
    return [e for e in listed if isinstance(e, dict) and all(type(e.get(n)) is str for n in names)]
