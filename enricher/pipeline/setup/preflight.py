"""Whether writing to an index is harmless, and the mapping that must come before any write."""

from uuid import uuid4

from enricher.engine import indices, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, Ref
from enricher.engine.errors import EngineError, Outcome
from enricher.engine.indices import Index, mapped_fields
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import UnfitIndexError
from enricher.types import Json

_INSTEAD = "Tag before indexing instead: see docs/ingest.md."
# OpenSearch numbers its versions from 2**27 up.
_ELASTICSEARCH_9_ON = range(9_000_000, 2**27)
_MARK = {"managed_by": "keyphrase-enricher"}


class BlockedError(EnricherError):
    """The index takes no writes, and will not until an operator says so."""


def check_unblocked(index: Index) -> None:
    """The flood-stage block lifts by itself when the disk has room, so it is waited out."""
    if index.write_block and not index.write_block.endswith("allow_delete"):
        raise BlockedError(
            f"Index {index.name!r} has {index.write_block} set. Lift the block first."
        )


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
    return all(_is_ours(mapped.get(name, {})) for name in profile.output.names)


def check_target(profile: Profile, index: Index, mapping: Json) -> None:
    # OpenSearch refuses the object with a 500, which would be waited out for ever. Elasticsearch
    # may flatten it, and `remove` would then not know the mapping for ours.
    for setting, flat in (("disable_objects", "true"), ("subobjects", "false")):
        if str(mapping.get(setting)).lower() == flat:
            raise UnfitIndexError(
                f"Index {index.name!r} is mapped with {setting}: {flat}, so it cannot hold the "
                f"object {profile.output.meta!r}. Reindex it without that at the mapping's root."
            )
    mapped = mapping.get("properties", {}) | mapping.get("runtime", {})
    for name in profile.output.names:
        if name in mapped and not _is_ours(mapped[name]):
            raise UnfitIndexError(
                f"Index {index.name!r} already has a field {name!r} of its own, which tagging "
                "would overwrite. Choose another name with --target-field."
            )


def clash_error(profile: Profile, index: Index) -> UnfitIndexError:
    return UnfitIndexError(
        f"Index {index.name!r} maps {profile.output.target!r} in a way of its own, as happens "
        "when tagged documents reach an index before our mapping. Reindex it into an index that "
        "has the mapping: see docs/ingest.md."
    )


def check(profile: Profile, index: Index, mapping: Json) -> None:
    """Raises UnfitIndexError if the profile's writes would harm the index."""
    if not profile.ingest_only and (harm := harm_of_updates(index, mapping)):
        raise UnfitIndexError(f"Index {index.name!r} {harm}. {_INSTEAD}")
    check_target(profile, index, mapping)


def check_rewritable(index: Index, mapping: Json) -> None:
    """Raises UnfitIndexError if writing a document whole would harm it."""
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
    """Whether _source leaves vectors out, by a setting or by Elasticsearch 9's default."""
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
        indices.add_fields(cluster, index.name, profile.output.mapping())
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
