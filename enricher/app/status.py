"""`status`: how much of an index is tagged, what failed and why, and the watcher's lag."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict

from enricher.app.coverage import status
from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.pipeline.batch import PRIORITIES
from enricher.pipeline.state import profiles
from enricher.pipeline.state.profiles import Scope
from enricher.settings import Settings
from enricher.types import Json


def scopes(cluster: Cluster, names: Sequence[str] = ()) -> list[Scope]:
    """Returns the scope of each name; with no names, that of every profile."""
    return [profiles.scope(cluster, name) for name in names] or [
        Scope(each.name, each, indices.resolve(cluster, each.name))
        for each in profiles.load_all(cluster)
    ]


def rows(cluster: Cluster, wanted: Sequence[Scope]) -> list[Json]:
    """The statuses as JSON, one for each index."""
    return [
        {"profile": scope.profile.name, **asdict(each), "coverage": each.coverage}
        for scope in wanted
        for each in status(cluster, scope)
    ]


def queue(settings: Settings) -> Json | None:
    """The broker's waiting batches and its workers, if a broker is set."""
    if not settings.broker:
        return None
    from enricher.broker.queue import CeleryQueue  # Celery is slow to import.

    with closing(CeleryQueue(settings)) as broker:
        return {"waiting": {p: broker.depth(p) for p in PRIORITIES}, "workers": broker.workers()}
