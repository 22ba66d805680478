"""Whether writing to an index is harmless, and the mapping that must come before any write."""

from collections import ChainMap
from collections.abc import Sequence

from enricher.engine import indices, writes
from enricher.engine.cluster import Cluster
from enricher.engine.errors import EngineError, Outcome, RestrictedError, UnavailableError
from enricher.engine.indices import Index
from enricher.engine.mappings import add_fields, read_mappings
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.pipeline.setup import harms
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import UnfitIndexError
from enricher.types import Json

_INSTEAD = "Tag before indexing instead: see docs/guides/ingest.md."
_MARK = {"managed_by": "keyphrase-enricher"}

# Why indices are unfit, by name.
Refusals = dict[str, UnfitIndexError]


class BlockedError(EnricherError):
    """The index takes no writes, and will not until an operator says so."""

    def __init__(self, index: Index) -> None:
        super().__init__(f"Index {index.name!r} has {index.write_block} set. Lift the block first.")
        self.index = index


def check_unblocked(index: Index) -> None:
    """Raises BlockedError, but not for the flood-stage block, which lifts by itself."""
    if index.write_block and not index.write_block.endswith("allow_delete"):
        raise BlockedError(index)


def _is_ours(field: Json) -> bool:
    marked = field.get("properties", {}).get("status", field)
    return bool(_MARK.items() <= marked.get("meta", {}).items())


def our_fields(mapping: Json) -> set[str]:
    return {name for name, field in mapping.get("properties", {}).items() if _is_ours(field)}


def our_metas(mapping: Json) -> set[str]:
    """The names of our meta objects, under whichever target field."""
    return {name for name in our_fields(mapping) if "properties" in mapping["properties"][name]}


def has_our_mapping(profile: Profile, mapping: Json) -> bool:
    return our_fields(mapping).issuperset(profile.output.names)


def check_target(profile: Profile, index: Index, mapping: Json) -> None:
    """Raises UnfitIndexError if the mapping cannot take our fields."""
    # OpenSearch refuses the object with a 500, which would be waited out for ever. Elasticsearch
    # may flatten it, and `remove` would then not know the mapping for ours.
    for setting, flat in (("disable_objects", "true"), ("subobjects", "false")):
        if str(mapping.get(setting)).lower() == flat:
            raise UnfitIndexError(
                f"Index {index.name!r} is mapped with {setting}: {flat}, so it cannot hold the "
                f"object {profile.output.meta!r}. Reindex it without that at the mapping's root."
            )
    for name in clashing_fields(profile, mapping):
        raise UnfitIndexError(
            f"Index {index.name!r} already has a field {name!r} of its own, which tagging "
            "would overwrite. Choose another name with --target-field."
        )


def clashing_fields(profile: Profile, mapping: Json) -> list[str]:
    """Returns the names of our fields that the index already maps in another way."""
    return list(filter(others_fields(mapping).__contains__, profile.output.names))


def others_fields(mapping: Json) -> set[str]:
    """Returns the names at the mapping's root that are not mapped as ours."""
    mapped = mapping.get("properties", {}) | mapping.get("runtime", {})
    return {name for name, field in mapped.items() if not _is_ours(field)}


def clash_error(profile: Profile, index: Index, mapping: Json) -> UnfitIndexError:
    name = clashing_fields(profile, mapping)[0]
    return UnfitIndexError(
        f"Index {index.name!r} maps {name!r} in a way of its own, as "
        "happens when tagged documents reach an index before our mapping. Reindex it into an "
        "index that has the mapping: see docs/guides/ingest.md."
    )


def check(profile: Profile, index: Index, mapping: Json) -> None:
    """Raises UnfitIndexError if the profile's writes would harm the index."""
    if not profile.ingest_only:
        if harm := harms.of_updates(index, mapping):
            raise UnfitIndexError(f"Index {index.name!r} {harm}. {_INSTEAD}")
        if keeps_versions(profile, index, mapping) and (
            harm := harms.of_keeping_versions(index, mapping)
        ):
            raise UnfitIndexError(
                f"Index {index.name!r} {harm}. Any other write raises _version, so a writer that "
                "sets versions would have its next one refused. If none does, say so: enricher "
                f"init '{profile.name}' --ignore-versions. Otherwise pass --ingest-only, and tag "
                "before indexing: see docs/guides/ingest.md."
            )
    check_target(profile, index, mapping)


def keeps_versions(profile: Profile, index: Index, mapping: Json) -> bool:
    """Whether our writes must leave `_version` as it is. No writer can set a data stream's."""
    return not (profile.ignore_versions or harms.is_data_stream(index, mapping))


def must_delete(profile: Profile, index: Index) -> bool:
    """Whether the index forgets deletes so soon that we need the right to undo a write."""
    return not profile.ignore_versions and index.gc_deletes < indices.USUAL_GC_DELETES


def check_rewritable(cluster: Cluster, index: Index, mapping: Json) -> None:
    """Raises UnfitIndexError if writing a document whole, as we read it, would harm it."""
    if harm := harms.of_rewrites(index, mapping):
        raise UnfitIndexError(f"Index {index.name!r} {harm}.")
    check_sees_all(cluster, index)


def check_sees_all(cluster: Cluster, index: Index) -> None:
    """Raises UnfitIndexError if the user may see only part: both engines then deny updates.

    On Elasticsearch a write block answers first, so this proves nothing of a blocked index.
    """
    try:
        result = writes.probe(cluster, index.name)
    except RestrictedError as error:
        raise UnfitIndexError(f"Index {index.name!r} cannot be read whole. {error}") from None
    if result.outcome is Outcome.BUSY:
        raise UnavailableError(f"Index {index.name!r} takes no writes now: {result.reason}.")


def check_writable(cluster: Cluster, index: Index, deletes: bool = False) -> None:
    """Raises DeniedError if we lack a privilege to write, and UnfitIndexError for a block."""
    if (result := writes.probe(cluster, index.name, deletes)).outcome is Outcome.BLOCKED:
        raise UnfitIndexError(
            f"Index {index.name!r} refuses our writes ({result.reason}). Lift the block first."
        )


def add_mapping(cluster: Cluster, profile: Profile, group: Sequence[Index]) -> Refusals:
    """Maps our fields in one change of the cluster's state, or else index by index."""
    try:
        add_fields(cluster, indices.names(group), profile.output.mapping())
    except EngineError as error:
        if error.status != 400:
            raise
        if len(group) > 1:
            return dict(ChainMap(*(add_mapping(cluster, profile, [each]) for each in group)))
        name = group[0].name
        return {name: UnfitIndexError(f"Index {name!r} cannot take our fields. {error}")}
    return {}


def prepare_each(
    cluster: Cluster, profile: Profile, wanted: Sequence[Index], rewrites_all: bool = False
) -> Refusals:
    """Checks, claims and maps indices before any write, and returns those that are unfit.

    An earlier release did not map the labels. They are added for a caller that `rewrites_all`,
    since an aggregation would count only the documents that were written after the mapping.
    """
    mappings = read_mappings(cluster, wanted)
    refused: Refusals = {}
    for index in wanted:
        try:
            check(profile, index, mappings[index.name])
        except UnfitIndexError as error:
            refused[index.name] = error
    refused |= profiles.claim(cluster, profile, [i for i in wanted if i.name not in refused])
    unmapped = (
        i
        for i in wanted
        if i.name not in refused
        and (rewrites_all or not has_our_mapping(profile, mappings[i.name]))
    )
    for group in indices.groups(unmapped):
        refused |= add_mapping(cluster, profile, group)
    return refused


def prepare(cluster: Cluster, profile: Profile, *wanted: Index) -> None:
    """Checks, claims and maps indices. Raises UnfitIndexError for the first that is unfit."""
    for error in prepare_each(cluster, profile, wanted).values():
        raise error


def check_updatable(profile: Profile) -> None:
    if profile.ingest_only:
        raise UnfitIndexError(
            f"The profile of {profile.name!r} is for tagging before indexing only. To tag stored "
            f"documents, run: enricher init '{profile.name}' --no-ingest-only"
        )
