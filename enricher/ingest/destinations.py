"""Which indices a stream's actions may be tagged for, each given our mapping first."""

import logging

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.engine.errors import EngineError
from enricher.engine.mappings import read_mapping
from enricher.enrichment.output_fields import OutputFields
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError, OutageError, UsageError
from enricher.pipeline.setup import preflight
from enricher.pipeline.state.profiles import Scope

log = logging.getLogger(__name__)

_MOST_REMEMBERED = 10_000


class Destinations:
    """Asks the engine once about each name that a stream writes to."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._known: dict[tuple[str, OutputFields], bool] = {}

    def is_ours(self, scope: Scope, name: object) -> bool:
        """Whether an action's index belongs to the scope. An action that names none does."""
        wanted = scope.name if name is None else str(name)
        key = wanted, scope.profile.output  # A profile can gain fields while the stream runs.
        if key not in self._known:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            try:
                _make_ready(self._cluster, scope.profile, wanted)
                self._known[key] = True
            except OutageError:
                raise
            except EnricherError as error:
                log.warning("Actions for %r pass untagged. %s", wanted, error)
                self._known[key] = False
        return self._known[key]


def _make_ready(cluster: Cluster, profile: Profile, name: str) -> None:
    """Gives the index behind a name our mapping. Raises if it is not the profile's."""
    if not indices.resolve(cluster, name) and _falls_under(name, profile.name):
        _create(cluster, name)
    named = indices.resolve(cluster, name)
    covered = {index.uuid for index in indices.resolve(cluster, profile.name)}
    if not named or any(index.uuid not in covered for index in named):
        raise UsageError(f"It is not among the indices of {profile.name!r}.")
    # Of the indices behind an alias or a data stream, the newest takes the writes.
    newest = max(named, key=lambda index: index.created)
    mapping = read_mapping(cluster, newest.name)
    if not preflight.has_our_mapping(profile, mapping):
        if preflight.clashing_fields(profile, mapping):
            raise preflight.clash_error(profile, newest, mapping)
        for error in preflight.add_mapping(cluster, profile, [newest]).values():
            raise error


def _falls_under(name: str, patterns: str) -> bool:
    """Whether a list of patterns takes the name in. The last that matches decides."""
    verdict = False
    for part in patterns.split(","):
        if indices.matches(part.removeprefix("-"), name):
            verdict = not part.startswith("-")
    return verdict


def _create(cluster: Cluster, name: str) -> None:
    """Creates the index, before the first action does and maps our fields by guessing."""
    try:
        indices.create(cluster, name, {})
    except EngineError as error:
        if error.kind != "resource_already_exists_exception":
            raise
