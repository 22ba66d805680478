"""How far each shard of an index is done, and which watcher is working on it."""

from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass, replace
from itertools import chain

from enricher.engine import state
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.shards import Checkpoint
from enricher.enrichment.profile import Profile
from enricher.types import Json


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

    def rewound(self) -> "ShardCursor":
        """Returns a cursor from which all that this one has passed is scanned again."""
        if self.old and self.has_backlog:  # `--new-only` goes on skipping that.
            return replace(self, backlog=-1, live=self.backlog_end)
        return replace(self, backlog=-1, backlog_end=self.live, old=False)


def aligned(cursor: ShardCursor | None, checkpoint: Checkpoint, old: bool) -> ShardCursor:
    """Returns the cursor, corrected for the shard as it is now, or a new one for a new shard."""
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
    return load_many(cluster, profile, [index])[0]


def load_many(cluster: Cluster, profile: Profile, covered: Sequence[Index]) -> list[Cursors]:
    keys = [f"cursors:{profile.id}:{index.uuid}" for index in covered]
    stored = zip(keys, state.read_many(cluster, keys), strict=True)
    records = (each or state.Record(key, {}) for key, each in stored)
    return [Cursors(record, _shards(record.body, profile)) for record in records]


def _shards(body: Json, profile: Profile) -> dict[int, ShardCursor]:
    """The stored cursors, rewound if the profile has changed by itself since they were saved."""
    shards = {int(shard): ShardCursor(**each) for shard, each in body.get("shards", {}).items()}
    if body.get("retaggings", 0) < profile.retaggings:
        return {shard: cursor.rewound() for shard, cursor in shards.items()}
    return shards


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
        "retaggings": profile.retaggings,
        "shards": {str(shard): asdict(each) for shard, each in shards.items()},
    }
    return Cursors(state.save(cluster, previous.record, body), shards)


def rewind_others(cluster: Cluster, profile: Profile, spared: Set[str]) -> None:
    """Makes all of each index a backlog again, but for those with a uuid in `spared`."""

    def rewound(body: Json | None) -> Json:
        stored = body or {}
        shards = stored.get("shards", {}).items()
        return stored | {
            "shards": {s: c | {"backlog": -1, "backlog_end": c["live"]} for s, c in shards}
        }

    records = chain.from_iterable(state.find(cluster, kind=["cursors"], profile_id=[profile.id]))
    for key in [each.key for each in records if each.body["uuid"] not in spared]:
        state.change(cluster, key, rewound)
