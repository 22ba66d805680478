"""The watcher: finds each profile's indices, polls them, and feeds the queue."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from enricher import metrics
from enricher.engine import by_query, indices
from enricher.engine.errors import EngineError, NotFoundError, is_unoffered
from enricher.engine.indices import Index
from enricher.engine.shards import Checkpoint, RefreshRefusedError, read_checkpoints
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.pipeline.batch import PRIORITIES, Priority, Queue
from enricher.pipeline.clock import Backoff, Every
from enricher.pipeline.scan.dispatch import Dispatcher
from enricher.pipeline.scan.shard_scan import ShardScan
from enricher.pipeline.setup import init, preflight
from enricher.pipeline.state import profiles, stamps
from enricher.pipeline.state.profiles import UnfitIndexError
from enricher.pipeline.watch.index_watcher import IndexWatcher, WatchContext
from enricher.pipeline.watch.learner import Learner
from enricher.pipeline.watch.sweep import Sweep

log = logging.getLogger(__name__)

# The seconds between two looks at the profile and at which indices it covers.
_SURVEY_INTERVAL = 2.0
# The seconds after which an index that was unfit for our writes is checked again.
_UNFIT_RECHECK = 30.0
# Stats of thousands of shards are costly: spend at most a fifth of the time on them.
_REST_PER_STATS = 4


class ProfileWatcher:
    """Watches the concrete indices that one profile covers, as they come and go."""

    def __init__(self, watch: WatchContext, profile: Profile) -> None:
        self._watch = watch
        self.profile = profile
        self.retired = False
        self._indices: dict[str, IndexWatcher | Sweep] = {}
        self._backoffs: dict[str, Backoff] = {}
        self._set_aside: dict[str, tuple[str, float]] = {}
        self._surveyed: set[str] = set()
        self._survey = Every(watch.clock, _SURVEY_INTERVAL)
        self._next_poll = float("-inf")
        self._sweeping = False
        self._has_watched = False
        self._has_checked = False
        self._learner = Learner(watch)
        self.backoff = Backoff(watch.clock)

    def scans(self, priority: Priority) -> list[ShardScan]:
        if self.backoff.failing or self.profile.recreated:  # Its fields are not known yet.
            return []
        return [scan for each in self._indices.values() for scan in each.scans(priority)]

    def poll(self) -> None:
        clock = self._watch.clock
        if not self.backoff.ready or clock.now() < self._next_poll:
            return
        with self.backoff.attempt():
            started = clock.now()
            checkpoints = self._checkpoints()
            if self.backoff.failing:
                self.release()  # The engine may have crashed: go on from the safe cursors only.
            rest = _REST_PER_STATS * (clock.now() - started)
            self._next_poll = started + min(max(self._watch.settings.poll_interval, rest), 10)
            if self._survey.due() or checkpoints.keys() != self._surveyed or self.backoff.failing:
                self._resolve()
                self._surveyed = set(checkpoints)
            self._learn(checkpoints)
            for uuid, watcher in list(self._indices.items()):
                self._poll_index(watcher, checkpoints.get(uuid, {}))
            self._has_watched |= bool(self.scans("live"))

    def close(self) -> None:
        self._learner.stop()
        if not self.backoff.failing:
            self.release()

    def release(self) -> None:
        for uuid in list(self._indices):
            self._drop(uuid)

    def _checkpoints(self) -> dict[str, dict[int, Checkpoint]]:
        if self._sweeping:
            return {}
        try:
            return read_checkpoints(self._watch.cluster, self.profile.name)
        except EngineError as error:
            if is_unoffered(error):
                self._start_sweeping(error)
            elif error.kind == "index_closed_exception" or isinstance(error, NotFoundError):
                return self._checkpoints_one_by_one()
            else:
                raise
        return {}

    def _checkpoints_one_by_one(self) -> dict[str, dict[int, Checkpoint]]:
        """Each index's checkpoints apart, as one that is closed fails the stats of all."""
        checkpoints: dict[str, dict[int, Checkpoint]] = {}
        for watcher in self._indices.values():
            with suppress(EngineError):
                checkpoints |= read_checkpoints(self._watch.cluster, watcher.index.name)
        return checkpoints

    def _start_sweeping(self, refusal: EngineError) -> None:
        if self._has_watched and not refusal.kind:
            raise refusal  # Not the engine's own word: a gateway's, while the engine restarts.
        if self._watch.new_only:
            raise EnricherError(
                f"--new-only needs shard stats and refresh. {refusal} Or leave --new-only out."
            )
        log.warning(
            "%s Without shard stats and refresh, all of %r is swept every %g s instead.",
            *(refusal, self.profile.name, self._watch.settings.sweep_interval),
        )
        self.release()
        self._sweeping = True
        self._resolve()

    def _poll_index(
        self, watcher: IndexWatcher | Sweep, checkpoints: Mapping[int, Checkpoint]
    ) -> None:
        backoff = self._backoffs.setdefault(watcher.index.uuid, Backoff(self._watch.clock))
        if not backoff.ready or watcher is not self._indices.get(watcher.index.uuid):
            return
        with backoff.attempt():
            try:
                watcher.poll(checkpoints) if isinstance(watcher, IndexWatcher) else watcher.poll()
            except UnfitIndexError as error:
                self._drop(watcher.index.uuid)
                self._leave_alone(watcher.index, str(error), _UNFIT_RECHECK)
            except RefreshRefusedError as error:
                self._start_sweeping(error)

    def _resolve(self) -> None:
        """Reads the profile and its indices again, and starts or stops watching each index."""
        cluster = self._watch.cluster
        profile = profiles.reload(cluster, self.profile) or profiles.successor(
            cluster, self.profile
        )
        if profile is None or profile.ingest_only:
            log.info("The profile of %r was retired; no longer watching it.", self.profile.name)
            self.retired, self._indices = True, {}
            self._learner.stop()
            return
        present = {index.uuid: index for index in indices.resolve(cluster, profile.name)}
        self._follow(profile, list(present.values()))
        held = by_query.holds(cluster, list(present.values()))
        for uuid, watcher in list(self._indices.items()):
            if uuid not in present:
                log.info("Index %r is no longer behind %r.", watcher.index.name, profile.name)
            if present.get(uuid) != watcher.index or watcher.index.name in held:
                self._drop(uuid)
        for uuid, index in present.items():
            if index.name in held:
                self._leave_alone(index, held[index.name], 0)
            elif uuid not in self._indices:
                self._adopt(index)

    def _follow(self, profile: Profile, covered: list[Index]) -> None:
        """Goes on under the profile as it is stored, and as it changes for recreated indices."""
        cluster = self._watch.cluster
        if profile is not self.profile or not self._has_checked:
            init.migrate(cluster, profile, covered)
            stamps.check(cluster, profile, covered)
            self._has_checked = True
        if profile.recreated or not any(index.uuid in self._indices for index in covered):
            try:
                profile = init.kept_up(cluster, profile, covered, learn=False)
            except EnricherError as error:  # It is waited out, and the other profiles go on.
                raise EngineError(str(error)) from None
        if profile is not self.profile:
            if profile.retaggings > self.profile.retaggings:
                log.info(
                    "The profile of %r has followed its index; checking all again.", profile.name
                )
            elif profile.digest != self.profile.digest:
                log.info("The profile of %r changed; new writes get the new one.", profile.name)
            self.release()
            self.profile = profile

    def _learn(self, checkpoints: Mapping[str, Mapping[int, Checkpoint]]) -> None:
        watched = [each.index for each in self._indices.values()]
        writes = sum(e.seq_no + 1 for i in watched for e in checkpoints.get(i.uuid, {}).values())
        with suppress(EngineError):  # The next poll tries again, and tagging goes on.
            self._learner.step(self.profile, watched, None if self._sweeping else writes)

    def _adopt(self, index: Index) -> None:
        if index.write_block:
            return self._leave_alone(index, f"Index {index.name!r} has {index.write_block} set.", 0)
        if self._watch.clock.now() < self._set_aside.get(index.uuid, ("", 0))[1]:
            return None
        try:
            preflight.prepare(self._watch.cluster, self.profile, index)
        except UnfitIndexError as error:
            return self._leave_alone(index, str(error), _UNFIT_RECHECK)
        except EngineError as error:
            return self._leave_alone(index, f"Index {index.name!r} is not ready. {error}", 0)
        kind = Sweep if self._sweeping else IndexWatcher
        self._indices[index.uuid] = kind(self._watch, self.profile, index)
        self._set_aside.pop(index.uuid, None)
        log.info("Watching %r.", index.name)
        return None

    def _leave_alone(self, index: Index, why: str, seconds: float) -> None:
        if self._set_aside.get(index.uuid, ("", 0))[0] != why:
            log.warning("%s It is left alone until that changes.", why)
        self._set_aside[index.uuid] = (why, self._watch.clock.now() + seconds)

    def _drop(self, uuid: str) -> None:
        watcher = self._indices.pop(uuid)
        self._backoffs.pop(uuid, None)
        metrics.LAG.labels(watcher.index.name).set(0)
        # An unsaved cursor costs only a second look at some documents.
        with suppress(EngineError):
            watcher.release()


class Watcher:
    """The watchers of several profiles, and the dispatchers that they share."""

    def __init__(self, watch: WatchContext, queue: Queue, watched: Sequence[Profile]) -> None:
        self._watch = watch
        self.stepped_at = watch.clock.now()
        self._watchers = [ProfileWatcher(watch, profile) for profile in watched]
        self._dispatchers = {
            p: Dispatcher(queue, p, watch.clock, watch.settings) for p in PRIORITIES
        }

    @property
    def healthy(self) -> bool:
        """Whether the cluster and the broker answered when last asked."""
        return not any(each.backoff.failing for each in self._watchers) and not any(
            each.broker_is_away for each in self._dispatchers.values()
        )

    def step(self) -> bool:
        """Polls and dispatches once. True if there is more to do at once."""
        self.stepped_at = self._watch.clock.now()
        for each in self._watchers:
            each.poll()
        self._watchers = [each for each in self._watchers if not each.retired]
        eager = [
            dispatcher.step([scan for each in self._watchers for scan in each.scans(priority)])
            for priority, dispatcher in self._dispatchers.items()
        ]
        return any(eager)

    def run(self, between_steps: Callable[[], None] = lambda: None) -> None:
        """Steps until interrupted, or until every profile is retired."""
        try:
            while self._watchers:
                if not self.step():
                    self._watch.clock.sleep(self._watch.settings.poll_interval)
                between_steps()
        finally:
            self.release()

    def release(self) -> None:
        for each in self._watchers:
            each.close()
