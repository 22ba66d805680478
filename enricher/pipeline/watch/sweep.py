"""The fallback where a cluster refuses stats or refresh: read the whole index, over and over."""

from enricher.engine import documents
from enricher.engine.indices import Index
from enricher.enrichment.output_fields import Redo
from enricher.enrichment.profile import Profile
from enricher.pipeline.batch import Priority
from enricher.pipeline.scan.jobs import TagJob
from enricher.pipeline.scan.shard_scan import ShardScan
from enricher.pipeline.watch.index_watcher import WatchContext


class Sweep:
    """Repeated scans of a whole index, with no cursor: what one misses, the next finds."""

    def __init__(self, watch: WatchContext, profile: Profile, index: Index) -> None:
        self._watch = watch
        self.index = index
        redo = Redo("none", profile.generation)
        self._job = TagJob(watch.cluster, profile, index, redo, spare_failed=True)
        self._scan: ShardScan | None = None
        self._next = float("-inf")

    def scans(self, priority: Priority) -> list[ShardScan]:
        return [self._scan] if self._scan and priority == "backlog" else []

    def poll(self) -> None:
        watch = self._watch
        if self._scan and self._scan.finished:
            self._scan, self._next = None, watch.clock.now() + watch.settings.sweep_interval
        if self._scan is None and watch.clock.now() >= self._next:
            scan = ShardScan(watch.cluster, self._job, None, -1)
            scan.end = documents.highest_seq_no(watch.cluster, self.index)
            self._scan = scan

    def release(self) -> None:
        self._scan = None
