"""The fallback where a cluster refuses stats or refresh: read the whole index, over and over."""

from enricher.engine import documents
from enricher.engine.indices import Index
from enricher.pipeline.batch import Priority
from enricher.pipeline.follower import Watch
from enricher.pipeline.jobs import Tagging
from enricher.pipeline.lane import Lane
from enricher.pipeline.profile import Profile
from enricher.pipeline.stamp import Redo


class Sweep:
    """Keeps no cursor: what one sweep cannot see yet, the next one finds."""

    def __init__(self, watch: Watch, profile: Profile, index: Index) -> None:
        self._watch = watch
        self.index = index
        redo = Redo("none", profile.generation)
        self._job = Tagging(watch.cluster, profile, index, redo, spare_failed=True)
        self._lane: Lane | None = None
        self._next = float("-inf")

    def lanes(self, priority: Priority) -> list[Lane]:
        return [self._lane] if self._lane and priority == "backlog" else []

    def poll(self) -> None:
        watch = self._watch
        if self._lane and self._lane.finished:
            self._lane, self._next = None, watch.clock.now() + watch.settings.sweep_interval
        if self._lane is None and watch.clock.now() >= self._next:
            lane = Lane(watch.cluster, self._job, None, -1)
            lane.end = documents.highest_seq_no(watch.cluster, self.index)
            self._lane = lane

    def release(self) -> None:
        self._lane = None
