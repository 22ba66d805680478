"""Follows one concrete index by its shards' sequence numbers."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from os import getpid
from secrets import token_hex
from socket import gethostname
from subprocess import Popen

from enricher import metrics
from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.errors import ConflictError
from enricher.engine.indices import Index
from enricher.engine.shards import Checkpoint, refresh
from enricher.enrichment.output_fields import Redo
from enricher.enrichment.profile import Profile
from enricher.pipeline.batch import Priority
from enricher.pipeline.clock import Clock
from enricher.pipeline.scan.jobs import TagJob
from enricher.pipeline.scan.shard_scan import ShardScan
from enricher.pipeline.setup import preflight
from enricher.pipeline.state import cursors
from enricher.pipeline.state.cursors import Cursors, ShardCursor
from enricher.settings import Settings

log = logging.getLogger(__name__)

# The engines' default interval in seconds, which shows our writes as soon as we could.
_QUICK_REFRESH = 1.0


@dataclass(frozen=True)
class WatchContext:
    """What all the indices of one watcher share. `name` tells it from other watchers.

    `start_learning` starts the process in which the profile of a name learns.
    """

    cluster: Cluster
    clock: Clock
    settings: Settings
    new_only: bool = False
    start_learning: Callable[[str], Popen[bytes]] | None = None
    name: str = field(default_factory=lambda: f"{gethostname()}:{getpid()}:{token_hex(2)}")


class IndexWatcher:
    """Watches one index. It takes the index over while there is work and no other live owner.

    Ownership only spares double work. A saved cursor is correct whichever watcher saved it.
    """

    def __init__(self, watch: WatchContext, profile: Profile, index: Index) -> None:
        self._watch = watch
        self._profile = profile
        self.index = index
        self._stored = cursors.load(watch.cluster, profile, index)
        self._stored_at = watch.clock.now()
        self._shards: dict[int, ShardCursor] = {}
        self._unsettled: dict[int, tuple[ShardCursor, int]] = {}
        self._primaries: dict[int, str] = {}
        self._scans: dict[tuple[Priority, int], ShardScan] = {}
        self._visible: dict[int, Checkpoint] = {}
        self._down: set[int] = set()
        self._unrefreshed: dict[int, Checkpoint] = {}
        self._refreshed_at = float("-inf")
        self._owning = False
        self._announced = False
        self._has_unshown_writes = False

    def scans(self, priority: Priority) -> list[ShardScan]:
        return [scan for (kind, _), scan in self._scans.items() if kind == priority]

    def poll(self, checkpoints: Mapping[int, Checkpoint]) -> None:
        """Scans up to the global checkpoints, which were read before this call's refresh."""
        if self._owning or self._take(checkpoints):
            self._follow(checkpoints)
            self._refresh(checkpoints)
            self._show_our_writes()
            self._save(checkpoints)
        known = self._shards if self._owning else self._stored.shards
        lag = sum(max(0, m.seq_no - known[s].live) for s, m in checkpoints.items() if s in known)
        metrics.LAG.labels(self.index.name).set(lag)

    def release(self) -> None:
        """Saves the cursors and lets another watcher, or our successor, start at once."""
        if self._owning:
            self._store(None)

    def _wants_backlog(self, cursor: ShardCursor) -> bool:
        return cursor.has_backlog and not (cursor.old and self._watch.new_only)

    def _has_work(
        self, shards: Mapping[int, ShardCursor], checkpoints: Mapping[int, Checkpoint]
    ) -> bool:
        return any(
            (cursor := shards.get(shard)) is None
            or (cursor.history, cursor.live) != (checkpoint.history, checkpoint.seq_no)
            or self._wants_backlog(cursor)
            for shard, checkpoint in checkpoints.items()
        )

    def _take(self, checkpoints: Mapping[int, Checkpoint]) -> bool:
        """Tries to become the index's owner, if it has work. Returns whether that worked."""
        if not self._has_work(self._stored.shards, checkpoints):
            return False
        stored = cursors.load(self._watch.cluster, self._profile, self.index)
        if stored.record.version != self._stored.record.version:
            self._remember(stored)
            if stored.owner != self._watch.name:
                # Our checkpoints may be older than its cursors: decide at the next poll.
                return False
        if stored.owner not in (None, self._watch.name):
            # Judged by our own clock alone, as two machines' clocks need not agree.
            if self._watch.clock.now() - self._stored_at < self._watch.settings.takeover_after:
                return False
            log.info("Taking %r over from the silent watcher %s.", self.index.name, stored.owner)
        self._shards = dict(stored.shards)
        self._align(checkpoints)
        self._store(self._watch.name)
        return self._owning

    def _align(self, checkpoints: Mapping[int, Checkpoint]) -> None:
        """Corrects the cursors for shards that are new, were restored or have a new primary."""
        old = self.index.created <= self._profile.newest_index and not self._stored.shards
        for shard, checkpoint in checkpoints.items():
            before = self._shards.get(shard)
            after = cursors.aligned(before, checkpoint, old)
            if before and before.history != after.history:
                log.info("Shard %d of %r was restored; checking all of it.", shard, self.index.name)
                # The restored index may be from before our mapping.
                preflight.prepare(self._watch.cluster, self._profile, self.index)
            if after != before or self._primaries.get(shard) != checkpoint.primary:
                self._drop_scans(shard)
                self._shards[shard], self._primaries[shard] = after, checkpoint.primary

    def _drop_scans(self, shard: int) -> None:
        self._visible.pop(shard, None)
        self._unsettled.pop(shard, None)
        self._scans = {key: scan for key, scan in self._scans.items() if key[1] != shard}

    def _follow(self, checkpoints: Mapping[int, Checkpoint]) -> None:
        """Moves the cursors forward, and starts the scans that each shard lacks."""
        down = set(range(self.index.shards)) - checkpoints.keys()
        if down != self._down:
            if down:
                log.warning("Shards of %r are down: %s.", self.index.name, sorted(down))
            self._down, self._unrefreshed = down, {}
            for shard in self._shards:
                self._drop_scans(shard)
        self._align(checkpoints)
        for shard, checkpoint in checkpoints.items():
            if not down:
                self._settle(shard, checkpoint)
        cluster = self._watch.cluster
        job = TagJob(cluster, self._profile, self.index, Redo("none", self._profile.generation))
        for shard in checkpoints:
            cursor = self._shards[shard]
            if ("live", shard) not in self._scans:
                self._scans["live", shard] = ShardScan(cluster, job, shard, cursor.live)
            if ("backlog", shard) not in self._scans and self._wants_backlog(cursor):
                self._scans["backlog", shard] = ShardScan(cluster, job, shard, cursor.backlog)

    def _refresh(self, checkpoints: Mapping[int, Checkpoint]) -> None:
        """Refreshes the index when that is due, and lets the scans go on to what it has shown.

        A refresh is sure to show only the writes up to checkpoints that were read before it.
        """
        watch = self._watch
        interval = self.index.refresh_interval or watch.settings.slow_refresh_interval
        moved = any(
            self._visible.get(shard) != checkpoint for shard, checkpoint in checkpoints.items()
        )
        if moved and watch.clock.now() - self._refreshed_at >= interval:
            if self._down:
                # A refresh would now hang for a minute. Count on the engine's own instead, and as
                # that is not certain, move no cursor: all this is read again when the shard is up.
                self._visible, self._unrefreshed = self._unrefreshed, dict(checkpoints)
            else:
                refresh(watch.cluster, self.index.name)
                self._visible = dict(checkpoints)
                self._announce()
            self._refreshed_at = watch.clock.now()
        for (priority, shard), scan in self._scans.items():
            if visible := self._visible.get(shard):
                last = visible.seq_no if priority == "live" else self._shards[shard].backlog_end
                scan.end = min(last, visible.seq_no)

    def _show_our_writes(self) -> None:
        """Refreshes a slow index once our writes are done, or a by-query task would meet them."""
        if any(scan.pending_count for scan in self._scans.values()):
            self._has_unshown_writes = True
        elif self._has_unshown_writes and not self._down:
            if not 0 < (self.index.refresh_interval or 0) <= _QUICK_REFRESH:
                refresh(self._watch.cluster, self.index.name)
            self._has_unshown_writes = False

    def _announce(self) -> None:
        if self.scans("backlog") and not self._announced:
            self._announced = True
            waiting = documents.count(
                self._watch.cluster, [self.index], self._profile.outdated_query
            )
            log.info(
                "%r already holds %s documents to tag; new writes go first.",
                *(self.index.name, f"{waiting:,}"),
            )

    def _settle(self, shard: int, checkpoint: Checkpoint) -> None:
        """Moves the cursor up to the scans, once no crash can undo the writes that they rely on.

        A scan takes a document for done on seeing a later write to it. Were that write undone,
        the untagged version would be back behind the cursor.
        """
        scanned = self._shards[shard]
        if live := self._scans.get(("live", shard)):
            scanned = replace(scanned, live=live.cursor)
        if backlog := self._scans.get(("backlog", shard)):
            scanned = replace(scanned, backlog=backlog.cursor)
        waiting = self._unsettled.pop(shard, (scanned, checkpoint.highest))
        for cursor, highest in (waiting, (scanned, checkpoint.highest)):
            if highest > checkpoint.seq_no:
                self._unsettled[shard] = (cursor, highest)
                return
            self._shards[shard] = cursor

    def _save(self, checkpoints: Mapping[int, Checkpoint]) -> None:
        if not self._has_work(self._shards, checkpoints):
            self._store(None)
        elif self._watch.clock.now() - self._stored_at > self._watch.settings.takeover_after / 4:
            self._store(self._watch.name)

    def _store(self, owner: str | None) -> None:
        try:
            saved = cursors.save(
                self._watch.cluster,
                self._profile,
                self.index,
                self._stored,
                dict(self._shards),
                owner,
            )
        except ConflictError:
            owner = None
        else:
            self._remember(saved)
        self._owning = owner is not None
        if not self._owning:
            self._scans, self._unsettled = {}, {}

    def _remember(self, stored: Cursors) -> None:
        self._stored, self._stored_at = stored, self._watch.clock.now()
