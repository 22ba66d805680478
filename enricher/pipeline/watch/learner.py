"""Makes a watched profile learn when that is due, in a separate process and only once."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from subprocess import Popen

from enricher.engine import documents, state
from enricher.engine.errors import ConflictError, EngineError
from enricher.engine.indices import Index
from enricher.enrichment.profile import Profile
from enricher.pipeline.clock import Every
from enricher.pipeline.setup import learning
from enricher.pipeline.watch.index_watcher import WatchContext

log = logging.getLogger(__name__)

# The seconds to wait after a failure, as learning is costly and a missing model stays missing.
_REST = 300.0
# The seconds between two looks at the process, or at the record.
_TURN = 2.0


class Learner:
    """Starts the process that learns, and holds a record in the state index while it runs.

    Another watcher takes the record over once it has stopped changing, as with cursors.
    """

    def __init__(self, watch: WatchContext) -> None:
        self._watch = watch
        self._process: Popen[bytes] | None = None
        self._record = state.Record("", {})
        self._record_at = self._resting_until = float("-inf")
        self._turn = Every(watch.clock, _TURN)
        # The documents when last counted, and the writes that the indices had taken by then.
        self._count, self._counted_at = 0, 0

    def step(self, profile: Profile, watched: Sequence[Index], writes: int | None) -> None:
        """Starts learning if it is due, or looks after the process that is at it.

        `writes` counts all that the indices have taken, and is None where that cannot be known.
        """
        start, is_turn = self._watch.start_learning, self._turn.due()
        if self._process:
            if is_turn:
                self._follow(profile, self._process)
        elif start and watched and learning.learns_by_itself(profile):
            if is_turn if writes is None else self._may_have_grown(profile, writes):
                self._count = documents.count(self._watch.cluster, watched)
                self._counted_at = writes or 0
            is_due = self._count >= profile.learn_at
            is_rested = self._watch.clock.now() >= self._resting_until
            if is_turn and is_due and is_rested and self._take(profile):
                self._process = start(profile.name)

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.kill()
            with suppress(EngineError):
                self._hold(self._record.body | {"owner": None})

    def _may_have_grown(self, profile: Profile, writes: int) -> bool:
        """Whether the writes since the last count could have made learning due."""
        added = writes - self._counted_at
        return added < 0 or self._count < profile.learn_at <= self._count + added

    def _take(self, profile: Profile) -> bool:
        """Tries to take the record that lets one watcher learn. Returns whether that worked."""
        watch, key = self._watch, f"learning:{profile.id}"
        record = state.read(watch.cluster, key) or state.Record(key, {})
        if record != self._record:
            self._record, self._record_at = record, watch.clock.now()
        # A holder renews the record at each turn, so allow it a few of those as well.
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
        self._count = self._counted_at = 0
        self.stop()
