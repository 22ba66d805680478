"""The index that `backfill --to` fills, and the alias that moves to it."""

import logging
import re

from enricher.engine import indices
from enricher.engine.aliases import change_aliases, read_aliases, template_aliases
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.mappings import mapped_fields, read_mapping
from enricher.engine.privileges import check_may_alias, check_may_create
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError, UsageError
from enricher.pipeline.backfill import lifecycle
from enricher.pipeline.setup import harms, preflight
from enricher.pipeline.state.profiles import Scope
from enricher.types import Json

log = logging.getLogger(__name__)

_NEW_NAME = re.compile(r"[^-+*,][^*,]*")
# Settings that the engine gives each index itself, or that describe the old one's condition.
# The lifecycle comes once the copy is whole.
_NOT_COPIED = re.compile(
    r"index\.(uuid|creation_date.*|provided_name|version\..*|history\.uuid|blocks\..*"
    r"|resize\..*|shrink\..*|routing\.allocation\.initial_recovery\..*|verified_.*"
    r"|remote_store\..*|store\.snapshot\..*|lifecycle\..*)"
)


def only_source(cluster: Cluster, scope: Scope) -> Index:
    """Returns the one index to copy. Raises if its documents cannot be read whole."""
    source, *others = scope.indices
    mapping = read_mapping(cluster, source.name)
    if others or harms.is_data_stream(source, mapping):
        raise UsageError(
            f"--to copies one plain index, and {scope.name!r} is a data stream or stands for "
            "several. Name one index, or tag in place by leaving --to out."
        )
    if source.filter:
        raise UsageError(
            f"{scope.name!r} is behind a filtered alias, so a copy would hold only part of "
            f"{source.name!r}. Tag in place by leaving --to out."
        )
    preflight.check_rewritable(cluster, source, mapping)
    if source.write_block and cluster.product == "Elasticsearch":
        check_may_alias(cluster, source.name)
    preflight.check_target(scope.profile, source, mapping)
    return source


def check_name(name: str) -> None:
    if not _NEW_NAME.fullmatch(name) or name != name.lower() or len(name.encode()) > 255:
        raise UsageError(
            f"--to takes the name of one new index, not {name!r}. Use up to 255 lower-case "
            "letters, digits, dots and dashes."
        )


def check_creatable(cluster: Cluster, source: Index, name: str) -> None:
    if indices.is_taken(cluster, name):
        raise EnricherError(f"{name!r} is a closed index, or ours. Choose a new name for --to.")
    check_may_create(cluster, name)
    live = template_aliases(cluster, name) & read_aliases(cluster, source.name).keys()
    if live:
        raise UsageError(
            f"An index template would put {name!r} behind the alias {min(live)!r} at once, which "
            "could turn its writers away. Choose a name for --to that the template does not "
            "match, or take the alias out of the template."
        )


def create(cluster: Cluster, profile: Profile, source: Index, name: str) -> Index:
    """Creates the copy, with the source's settings and mapping and with our fields."""
    mapping = read_mapping(cluster, source.name)
    mapping["properties"] = mapping.get("properties", {}) | profile.output.mapping()
    settings = {k: v for k, v in source.settings.items() if not _NOT_COPIED.fullmatch(k)}
    settings |= lifecycle.at_creation(cluster, source, name)
    indices.create(cluster, name, {"settings": settings, "mappings": mapping})
    _leave_aliases_of(cluster, source, name)
    (created,) = indices.resolve(cluster, name)
    return created


def _leave_aliases_of(cluster: Cluster, source: Index, name: str) -> None:
    """Takes the copy out of live aliases, where it would double hits and take writes.

    This catches what `create` could not foresee: a legacy template, or one that we may not read.
    """
    given = read_aliases(cluster, name)
    shared = sorted(given.keys() & read_aliases(cluster, source.name).keys()) if given else []
    if shared:
        change_aliases(cluster, [{"remove": {"index": name, "alias": a}} for a in shared])
        log.warning(
            "An index template put %r behind %s, and it was taken out again. A write through "
            "that alias in the moment between may have been refused: check your writers.",
            *(name, ", ".join(map(repr, shared))),
        )


def mapped_otherwise(cluster: Cluster, source: Index, copy: Index) -> list[str]:
    """The source's fields that the copy lacks or gives another type, as mappings can grow."""
    theirs, ours = (
        {path: field.get("type") for path, field in mapped_fields(mapping)}
        for mapping in (read_mapping(cluster, each.name) for each in (source, copy))
    )
    return [path for path, kind in theirs.items() if kind and ours.get(path) != kind]


def alias_to_swap(cluster: Cluster, scope: Scope, source: Index, named: str | None) -> str:
    """Returns the alias to move: the one named, the scope's name, or the source's only one."""
    present = list(read_aliases(cluster, source.name))
    chosen = [named] if named else [scope.name] if scope.name in present else present
    if len(chosen) != 1 or chosen[0] not in present:
        raise UsageError(
            f"--swap-alias needs one alias of {source.name!r}, which has: "
            f"{', '.join(present) or 'none'}. Give that alias as INDEX."
        )
    return chosen[0]


def swap(cluster: Cluster, alias: str, source: Index, copy: Index) -> None:
    """Moves the alias to the copy in one step, with its filter, routing and write flag."""
    definition: Json | None = read_aliases(cluster, source.name).get(alias)
    if definition is None:
        raise EnricherError(f"The alias {alias!r} has left {source.name!r}, so it was not moved.")
    change_aliases(
        cluster,
        [
            {"remove": {"index": source.name, "alias": alias}},
            {"add": {"index": copy.name, "alias": alias, **definition}},
        ],
    )
