"""What a write of ours would damage in an index, told from its settings and its mapping."""

from collections.abc import Iterator, Mapping

from enricher.engine.exact import Number
from enricher.engine.indices import Index
from enricher.engine.mappings import mapped_fields
from enricher.types import Json

# Most new modes are there to keep less than the whole source. logsdb can be told to store it.
_KNOWN_INDEX_MODES = ("", "standard", "lookup", "logsdb")
_INFERRED = ("semantic_text", "semantic")
# By `index.version.created`: before Elasticsearch 8.18, and the first builds of 9.0.
_LEGACY_SEMANTIC_TEXT = (range(1, 8_524_000), range(9_000_000, 9_005_000))
# These index a number's value as a double or less, and never its spelling.
_BY_VALUE = (
    *("double", "float", "half_float", "scaled_float", "rank_feature", "rank_features"),
    *("dense_vector", "sparse_vector", "rank_vectors", "knn_vector", "geo_point", "geo_shape"),
)


def of_updates(index: Index, mapping: Json) -> str | None:
    """Why a partial update would damage this index's documents, or could not be made."""
    if harm := _of_any_write(index, mapping):
        return harm
    legacy = index.is_on("mapping.semantic_text.use_legacy_format") or any(
        index.format_version in each for each in _LEGACY_SEMANTIC_TEXT
    )
    copied = {name for _, field in _fields(mapping) for name in field.get("copy_to", [])}
    if legacy and (fed := [name for name in _inferred(mapping) if name in copied]):
        return f"copies into the legacy semantic_text field {_listed(fed)}, so it refuses updates"
    return None


def of_rewrites(index: Index, mapping: Json) -> str | None:
    """Why writing a document whole would damage it, and the remedy."""
    if harm := _of_any_write(index, mapping):
        return f"{harm}. Index its documents anew instead"
    if harm := _of_final_pipeline(index):
        return (
            f"{harm}. Pause the writers, whose documents would skip it, and unset "
            "index.final_pipeline for the time being"
        )
    if harm := _of_inference(mapping):
        return f"{harm}. Use the engine's _reindex or _update_by_query instead"
    return None


def of_keeping_versions(index: Index, mapping: Json) -> str | None:
    """Why the whole write that keeps a document's version would damage it."""
    if hidden := hidden_vectors(index, mapping):
        return f"hides the vectors of {_listed(hidden)}, which a document written whole could lose"
    return _of_final_pipeline(index) or _of_inference(mapping)


def is_data_stream(index: Index, mapping: Json) -> bool:
    # A plain logsdb index has that timestamp too, but is not hidden.
    return "_data_stream_timestamp" in mapping and index.is_on("hidden")


def _of_final_pipeline(index: Index) -> str | None:
    if (pipeline := index.settings.get("index.final_pipeline", "_none")) == "_none":
        return None
    return (
        f"has the final pipeline {pipeline!r}, which would run again on each document that is "
        "written whole, and could change it"
    )


def _of_inference(mapping: Json) -> str | None:
    if not (fields := _inferred(mapping)):
        return None
    return f"would run inference again for {_listed(fields)} on each document that is written whole"


def hidden_vectors(index: Index, mapping: Json) -> list[str]:
    """The fields that a source lacks unless they are asked for."""
    vectors = (name for name, field in _fields(mapping) if "vector" in field.get("type", ""))
    return list(vectors) if index.hides_vectors else []


def respelling_matters(mapped: Mapping[str, Json], path: str, number: Number) -> bool:
    """Whether a number in another spelling would be another value, or be indexed otherwise."""
    while path and path not in mapped:
        path = path.rpartition(".")[0]
    field = mapped.get(path, {})
    by_value = field.get("type", "object") in (*_BY_VALUE, "object", "nested")
    return not (by_value and number.fits_double) or "fields" in field or "copy_to" in field


def _of_any_write(index: Index, mapping: Json) -> str | None:
    """Why any write at all would damage this index's documents, or could not be made."""
    source = mapping.get("_source", {})
    mode = str(index.settings.get("index.mapping.source.mode") or source.get("mode") or "").lower()
    index_mode = str(index.settings.get("index.mode") or "").lower()
    if source.get("enabled") is False or mode == "disabled":
        return "has _source disabled, so its documents can be neither read nor updated"
    if excluded := source.get("excludes"):
        return f"excludes {_listed(excluded)} from _source, so an update would erase it"
    if (included := source.get("includes")) and "*" not in included:
        return f"keeps only {_listed(included)} in _source, so an update would erase the rest"
    rebuilt = mode not in ("", "stored") or (index_mode == "logsdb" and not mode)
    if rebuilt or index.is_on("derived_source.enabled"):
        return "rebuilds _source from indexed values, so an update could change other fields"
    if index_mode == "time_series" or index.is_on("append_only.enabled"):
        return "does not allow updates"
    if index_mode not in _KNOWN_INDEX_MODES:
        return f"has the index mode {index_mode!r}, under which updates are not known to be safe"
    if not index.has_seq_nos:
        return "has no sequence numbers, so an update could undo another writer's change"
    return None


def _fields(mapping: Json) -> Iterator[tuple[str, Json]]:
    for path, field in mapped_fields(mapping):
        yield path, field
        yield from ((f"{path}.{name}", each) for name, each in field.get("fields", {}).items())


def _inferred(mapping: Json) -> list[str]:
    return [name for name, field in _fields(mapping) if field.get("type") in _INFERRED]


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names))
