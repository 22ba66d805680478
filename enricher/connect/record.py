"""The record of which names are connected, and of the cluster settings that we changed for them.

The engine itself tells the rest: our pipelines, connectors and models are found by their names.
"""

from collections.abc import Callable

from enricher.engine import state
from enricher.engine.cluster import Cluster
from enricher.types import Json

_KEY = "connections"


def read(cluster: Cluster, part: str) -> Json:
    """Returns one part of the record: `names`, each with its profile's, or `settings`."""
    record = state.read(cluster, _KEY)
    return dict(record.body.get(part, {})) if record else {}


def change(cluster: Cluster, part: str, changed: Callable[[Json], Json]) -> None:
    if changed(stored := read(cluster, part)) != stored:
        state.change(cluster, _KEY, lambda b: (b or {}) | {part: changed((b or {}).get(part, {}))})


def note_name(cluster: Cluster, name: str, profile: str) -> None:
    change(cluster, "names", lambda names: names | {name: profile})


def forget_name(cluster: Cluster, name: str) -> None:
    change(cluster, "names", lambda names: {k: v for k, v in names.items() if k != name})


def names_of(cluster: Cluster, profile: str) -> list[str]:
    """Returns the connected names that a profile covers."""
    return sorted(name for name, its in read(cluster, "names").items() if its == profile)
