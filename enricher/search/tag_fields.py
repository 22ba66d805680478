"""Entities and subjects in search: their filters, their facets, and a hit's own."""

import logging
from collections.abc import Mapping, Sequence

from enricher.enrichment.output_fields import ENTITY_FIELDS, SUBJECT_LABELS, SUBJECTS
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
            "`enricher init` adds more with --entities and --taxonomy."
        )
    return view.profile.output.extra(field)


def filter_for(view: View, field: str, typed: str) -> Json:
    """Matches the documents that have what a person typed: a key, an id, a label or a variant."""
    name = path(view, field)
    values = view.taxonomy.ids_for(typed) if field == SUBJECTS else view.keys_for(typed, name)
    if not values:
        log.warning("The taxonomy has no subject %.100r. Give one's id or label.", typed)
    return {"terms": {name: values}}


def spelling(view: View, field: str) -> Json:
    """What an aggregation of names must add, to learn how a document writes each."""
    source = [view.profile.output.meta_path("entities")]
    one = {"aggs": {"one": {"top_hits": {"size": 1, "_source": source}}}}
    return one if field in ENTITY_FIELDS and view.has_source else {}


def described(view: View, field: str, bucket: Json) -> Json:
    """A value's `label`, and a subject's `parents`."""
    key = bucket["key"]
    if field == KEYPHRASES:
        return {"label": view.labels(key) or key}
    if field == SUBJECTS:
        label = view.taxonomy.label(key, view.profile.options.languages)
        return {"label": label, "parents": list(view.taxonomy.parents(key))}
    source = bucket["one"]["hits"]["hits"][0].get("_source", {}) if view.has_source else {}
    meta = source.get(view.profile.output.meta)
    names = _sound(meta.get("entities") if isinstance(meta, dict) else None, ("key", "label"))
    written = next((each["label"] for each in names if each["key"] == key), None)
    return {"label": view.labels.of_name(key, written)}


def labelled_as(hits: Sequence[Json], facets: Sequence[Json]) -> list[Json]:
    """Facets, written as the best hits write them: only those know "IMF" unless it was learnt."""
    labels = hits_labels(hits)
    return [each | {"label": labels.get(each["key"], each["label"])} for each in facets]


def hits_labels(hits: Sequence[Json]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for hit in reversed(hits):
        labels.update(zip(hit["keyphrases"], hit["labels"], strict=True))
    return labels


def of_hit(view: View, source: Mapping[str, object]) -> Json:
    """A hit's `entities` and `subjects`, as far as the profile has them and they are sound."""
    meta, options = view.profile.output.stored_meta(source), view.profile.options
    found: Json = {}
    if options.entities:
        own = _sound(meta.get("entities"), ("key", "type", "label"))
        found["entities"] = [e | {"label": view.labels.of_name(e["key"], e["label"])} for e in own]
    if options.taxonomy:
        found["subjects"] = _sound(meta.get("subjects"), ("id", "label", "reason"))
    return found


def _sound(value: object, names: Sequence[str]) -> list[Json]:
    listed = value if isinstance(value, list) else []
    return [e for e in listed if isinstance(e, dict) and all(type(e.get(n)) is str for n in names)]
