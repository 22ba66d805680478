"""Has a watched profile learn when that is due: in a process apart, and for one watcher only."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from subprocess import Popen

from enricher.engine import documents, state
from enricher.engine.errors import ConflictError, EngineError
from enricher.engine.indices import Index
from enricher.enrichment.profile import Profile
from enricher.pipeline.setup import learning
from enricher.pipeline.watch.index_watcher import WatchContext

log = logging.getLogger(__name__)

# The seconds to wait after a failure, as learning is costly and a missing model stays missing.
_REST = 300.0


class Learner:
    """Starts the process that learns, and holds a record in the state index while it runs.

    Another watcher takes the record over once it has stopped changing, as with cursors.
    """

    def __init__(self, watch: WatchContext) -> None:
        self._watch = watch
        self._process: Popen[bytes] | None = None
        self._record = state.Record("", {})
        self._record_at = self._resting_until = float("-inf")
        self._counted: tuple[object, int] = (None, 0)

    def step(self, profile: Profile, found: Sequence[Index], writes: object) -> None:
        """`writes` changes whenever the indices do, or is empty where that cannot be known."""
        start, clock = self._watch.start_learning, self._watch.clock
        if self._process:
            self._follow(profile, self._process)
        elif (
            start
            and clock.now() >= self._resting_until
            and self._is_due(profile, found, writes)
            and self._take(profile)
        ):
            self._process = start(profile.name)

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.kill()
            with suppress(EngineError):
                self._hold(self._record.body | {"owner": None})

    def _is_due(self, profile: Profile, found: Sequence[Index], writes: object) -> bool:
        if not (found and learning.learns_by_itself(profile)):
            return False
        if not writes or writes != self._counted[0]:
            self._counted = writes, documents.count(self._watch.cluster, found)
        return self._counted[1] >= profile.learn_at

    def _take(self, profile: Profile) -> bool:
        watch, key = self._watch, f"learning:{profile.id}"
        record = state.read(watch.cluster, key) or state.Record(key, {})
        if record != self._record:
            self._record, self._record_at = record, watch.clock.now()
        # A holder renews the record with each survey, so allow it a few of those as well.
        patience = 2 * watch.settings.takeover_after + 5
        if record.body.get("owner") and watch.clock.now() - self._record_at < patience:
            return False
        return self._hold({"kind": "learning", "profile_id": profile.id, "owner": watch.name})

    def _hold(self, body: dict[str, object]) -> bool:
        try:
            self._record = state.save(self._watch.cluster, self._record, body)
        except ConflictError:
            return False
        return True

    def _follow(self, profile: Profile, process: Popen[bytes]) -> None:
        if process.poll() is None and self._hold(self._record.body):
            return
        if process.returncode:
            log.warning("%r could not learn, and tries again in %g s.", profile.name, _REST)
            self._resting_until = self._watch.clock.now() + _REST
        self._counted = (None, 0)
        self.stop()
