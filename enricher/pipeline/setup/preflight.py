"""Whether writing to an index is harmless, and the mapping that must come before any write."""

import json
from collections.abc import Iterator
from importlib.resources import files
from uuid import uuid4

from enricher.engine import indices, writes
from enricher.engine.cluster import Cluster, Json
from enricher.engine.documents import Document, Ref
from enricher.engine.errors import EngineError, Outcome
from enricher.engine.indices import Index
from enricher.enrichment.profile import DEFAULT_TARGET, Profile
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import UnfitIndexError

_INSTEAD = "Tag before indexing instead: see docs/ingest.md."
# OpenSearch numbers its versions from 2**27 up.
_ELASTICSEARCH_9_ON = range(9_000_000, 2**27)
_MARK = {"managed_by": "keyphrase-enricher"}


def our_properties(profile: Profile) -> Json:
    shipped = json.loads(files("enricher_mappings").joinpath("fields.json").read_text())
    return {
        name.replace(DEFAULT_TARGET, profile.target): each
        for name, each in shipped["properties"].items()
    }


def mapped_fields(mapping: Json, prefix: str = "") -> Iterator[tuple[str, Json]]:
    """Each field and object of a mapping, by its dotted path; multi-fields are not listed."""
    for name, field in mapping.get("properties", {}).items():
        yield prefix + name, field
        yield from mapped_fields(field, f"{prefix}{name}.")


def harm_of_updates(index: Index, mapping: Json) -> str | None:
    """Why an update would damage this index's documents, or could not be made."""
    source = mapping.get("_source", {})
    mode = str(index.settings.get("index.mapping.source.mode") or source.get("mode") or "").lower()
    index_mode = str(index.settings.get("index.mode"))
    if source.get("enabled") is False or mode == "disabled":
        return "has _source disabled, so its documents can be neither read nor updated"
    if excluded := source.get("excludes"):
        return f"excludes {_listed(excluded)} from _source, so an update would erase it"
    if (included := source.get("includes")) and "*" not in included:
        return f"keeps only {_listed(included)} in _source, so an update would erase the rest"
    rebuilt = mode == "synthetic" or (index_mode == "logsdb" and mode != "stored")
    if rebuilt or index.is_on("derived_source.enabled"):
        return "rebuilds _source from indexed values, so an update could change other fields"
    if index_mode == "time_series" or index.is_on("append_only.enabled"):
        return "does not allow updates"
    if index.is_on("disable_sequence_numbers"):
        return "has no sequence numbers, so an update could undo another writer's change"
    return None


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names))


def _is_ours(field: Json) -> bool:
    marked = field.get("properties", {}).get("status", field)
    return bool(_MARK.items() <= marked.get("meta", {}).items())


def has_our_mapping(profile: Profile, mapping: Json) -> bool:
    mapped = mapping.get("properties", {})
    return all(_is_ours(mapped.get(name, {})) for name in (profile.target, profile.meta_field))


def check_target(profile: Profile, index: Index, mapping: Json) -> None:
    # OpenSearch refuses the object with a 500, which would be waited out for ever. Elasticsearch
    # may flatten it, and `remove` would then not know the mapping for ours.
    for setting, flat in (("disable_objects", "true"), ("subobjects", "false")):
        if str(mapping.get(setting)).lower() == flat:
            raise UnfitIndexError(
                f"Index {index.name!r} is mapped with {setting}: {flat}, so it cannot hold the "
                f"object {profile.meta_field!r}. Reindex it without that at the mapping's root."
            )
    mapped = mapping.get("properties", {}) | mapping.get("runtime", {})
    for name in (profile.target, profile.meta_field):
        if name in mapped and not _is_ours(mapped[name]):
            raise UnfitIndexError(
                f"Index {index.name!r} already has a field {name!r} of its own, which tagging "
                "would overwrite. Choose another name with --target-field."
            )


def check(profile: Profile, index: Index, mapping: Json) -> None:
    """Raises UnfitIndexError. An index that is only tagged before indexing is never updated."""
    if not profile.ingest_only and (harm := harm_of_updates(index, mapping)):
        raise UnfitIndexError(f"Index {index.name!r} {harm}. {_INSTEAD}")
    check_target(profile, index, mapping)


def check_rewritable(index: Index, mapping: Json) -> None:
    """For `remove` and `backfill --to`, which write whole documents."""
    if harm := harm_of_updates(index, mapping):
        raise UnfitIndexError(f"Index {index.name!r} {harm}. Index its documents anew instead.")
    if (pipeline := index.settings.get("index.final_pipeline", "_none")) != "_none":
        raise UnfitIndexError(
            f"Index {index.name!r} has the final pipeline {pipeline!r}, which would run again on "
            "each document and could change it. Unset index.final_pipeline for the time being."
        )
    vectors = [
        name
        for name, field in mapped_fields(mapping)
        if field.get("type") == "semantic_text"
        or (_hides_vectors(index) and "vector" in field.get("type", ""))
    ]
    if vectors:
        raise UnfitIndexError(
            f"Index {index.name!r} leaves the vectors of {_listed(vectors)} out of what it "
            "returns, so rewriting a document would lose them. Use the engine's _reindex instead."
        )


def _hides_vectors(index: Index) -> bool:
    """Elasticsearch 9 came to do so by default, and a default is not among the stored settings."""
    if "index.mapping.exclude_source_vectors" in index.settings:
        return index.is_on("mapping.exclude_source_vectors")
    created = str(index.settings.get("index.version.created", ""))
    return not created.isdigit() or int(created) in _ELASTICSEARCH_9_ON


def check_writable(cluster: Cluster, index: Index) -> None:
    """Tries an update that cannot take effect, to learn early of a missing privilege."""
    nowhere = Document(Ref(uuid4().hex, "probe", 0), 1, {})
    (result,) = writes.send(cluster, index.name, [writes.update(nowhere, {})])
    if result.outcome is Outcome.BLOCKED:
        raise UnfitIndexError(
            f"Index {index.name!r} refuses our writes ({result.reason}). "
            "Grant the privileges in docs/connecting.md."
        )


def add_mapping(cluster: Cluster, profile: Profile, index: Index, mapping: Json) -> None:
    if has_our_mapping(profile, mapping):
        return
    try:
        indices.add_fields(cluster, index.name, our_properties(profile))
    except EngineError as error:
        if error.status != 400:
            raise
        raise UnfitIndexError(f"Index {index.name!r} cannot take our fields. {error}") from None


def prepare(cluster: Cluster, profile: Profile, index: Index) -> None:
    """Everything that must precede the first write to an index."""
    mapping = indices.mapping(cluster, index.name)
    check(profile, index, mapping)
    profiles.claim(cluster, profile, index)
    add_mapping(cluster, profile, index, mapping)


def check_updatable(profile: Profile) -> None:
    if profile.ingest_only:
        raise UnfitIndexError(
            f"The profile of {profile.name!r} is for tagging before indexing only. To tag stored "
            f"documents, run: enricher init '{profile.name}' --no-ingest-only"
        )
