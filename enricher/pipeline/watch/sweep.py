"""The fallback where a cluster refuses stats or refresh: read the whole index, over and over."""

from enricher.engine import documents
from enricher.engine.indices import Index
from enricher.enrichment.output_fields import Redo
from enricher.enrichment.profile import Profile
from enricher.pipeline.batch import Priority
from enricher.pipeline.scan.jobs import Tagging
from enricher.pipeline.scan.shard_scan import ShardScan
from enricher.pipeline.watch.index_watcher import Watch


class Sweep:
    """Keeps no cursor: what one sweep cannot see yet, the next one finds."""

    def __init__(self, watch: Watch, profile: Profile, index: Index) -> None:
        self._watch = watch
        self.index = index
        redo = Redo("none", profile.generation)
        self._job = Tagging(watch.cluster, profile, index, redo, spare_failed=True)
        self._lane: ShardScan | None = None
        self._next = float("-inf")

    def lanes(self, priority: Priority) -> list[ShardScan]:
        return [self._lane] if self._lane and priority == "backlog" else []

    def poll(self) -> None:
        watch = self._watch
        if self._lane and self._lane.finished:
            self._lane, self._next = None, watch.clock.now() + watch.settings.sweep_interval
        if self._lane is None and watch.clock.now() >= self._next:
            lane = ShardScan(watch.cluster, self._job, None, -1)
            lane.end = documents.highest_seq_no(watch.cluster, self.index)
            self._lane = lane

    def release(self) -> None:
        self._lane = None
