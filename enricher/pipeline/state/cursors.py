"""How far each shard of an index is done, and which watcher is working on it."""

from dataclasses import asdict, dataclass, replace

from enricher.engine import state
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Checkpoint, Index
from enricher.enrichment.profile import Profile


@dataclass(frozen=True)
class ShardCursor:
    """A shard's progress: done up to `live`, but for `backlog` < seq_no <= `backlog_end`.

    The backlog is what the shard held when first seen. `--new-only` skips it if it is `old`.
    """

    history: str
    live: int
    backlog: int
    backlog_end: int
    old: bool

    @property
    def has_backlog(self) -> bool:
        return self.backlog < self.backlog_end


def aligned(cursor: ShardCursor | None, checkpoint: Checkpoint, old: bool) -> ShardCursor:
    """The cursor that is true of the shard as it is now."""
    end = checkpoint.seq_no
    if cursor is None or cursor.history != checkpoint.history:
        # After a restore, the same numbers stand for other writes: look at everything again.
        return ShardCursor(checkpoint.history, end, -1, end, old and cursor is None)
    return replace(cursor, live=min(cursor.live, end))


@dataclass(frozen=True)
class Cursors:
    """An index's stored cursors. They have an `owner` only while there is work."""

    record: state.Record
    shards: dict[int, ShardCursor]

    @property
    def owner(self) -> str | None:
        return self.record.body.get("owner")


def load(cluster: Cluster, profile: Profile, index: Index) -> Cursors:
    key = f"cursors:{profile.id}:{index.uuid}"
    record = state.read(cluster, key) or state.Record(key, {})
    shards = record.body.get("shards", {})
    return Cursors(record, {int(shard): ShardCursor(**each) for shard, each in shards.items()})


def save(
    cluster: Cluster,
    profile: Profile,
    index: Index,
    previous: Cursors,
    shards: dict[int, ShardCursor],
    owner: str | None,
) -> Cursors:
    """Stores the cursors. Raises ConflictError if another watcher has since `previous`."""
    body = {
        "kind": "cursors",
        "profile_id": profile.id,
        "uuid": index.uuid,
        "index": index.name,
        "owner": owner,
        "shards": {str(shard): asdict(each) for shard, each in shards.items()},
    }
    return Cursors(state.save(cluster, previous.record, body), shards)
