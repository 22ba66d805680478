"""Entities and subjects in search: their filters, their facets, and a hit's own."""

from collections.abc import Mapping, Sequence
from string import capwords

from enricher.enrichment.output_fields import SUBJECT_LABELS, SUBJECTS
from enricher.errors import UsageError
from enricher.search.view import View
from enricher.types import Json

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
    return {"terms": {name: values}}


def described(view: View, field: str, key: str) -> Json:
    """A value's `label`, and a subject's `parents`."""
    if field != SUBJECTS:
        return {"label": view.labels(key) or (key if field == KEYPHRASES else capwords(key))}
    taxonomy = view.taxonomy
    label = taxonomy.label(key, view.profile.options.languages)
    return {"label": label, "parents": list(taxonomy.parents(key))}


def labelled_as(hits: Sequence[Json], facets: Sequence[Json]) -> list[Json]:
    """Facets, written as the best hits write them: only those know "IMF" unless it was learnt."""
    labels = hits_labels(hits)
    return [
        e if "parents" in e else e | {"label": labels.get(e["key"], e["label"])} for e in facets
    ]


def hits_labels(hits: Sequence[Json]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for hit in reversed(hits):
        labels.update(zip(hit["keyphrases"], hit["labels"], strict=True))
        labels.update((each["key"], each["label"]) for each in hit.get("entities", ()))
    return labels


def of_hit(view: View, source: Mapping[str, object]) -> Json:
    """A hit's `entities` and `subjects`, as far as the profile has them and they are sound."""
    meta, options = view.profile.output.stored_meta(source), view.profile.options
    found: Json = {}
    if options.entities:
        own = _sound(meta.get("entities"), ("key", "type", "label"))
        found["entities"] = [e | {"label": view.labels(e["key"]) or e["label"]} for e in own]
    if options.taxonomy:
        found["subjects"] = _sound(meta.get("subjects"), ("id", "label", "reason"))
    return found


def _sound(value: object, names: Sequence[str]) -> list[Json]:
    listed = value if isinstance(value, list) else []
    return [e for e in listed if isinstance(e, dict) and all(type(e.get(n)) is str for n in names)]
