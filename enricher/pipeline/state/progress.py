"""A backfill's progress in the state index, so that an interrupted one resumes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from enricher.engine import state
from enricher.engine.cluster import Cluster
from enricher.engine.errors import EngineError
from enricher.engine.shards import Checkpoint
from enricher.enrichment.profile import Profile
from enricher.pipeline.clock import Clock, Every
from enricher.pipeline.scan.checkpoints import Checkpoints
from enricher.types import Json

# The seconds between two saves while a backfill runs.
_SAVE_INTERVAL = 2.0


def _stored(checkpoints: Checkpoints) -> Json:
    return {
        str(s): [m.seq_no, m.history, m.primary] for s, m in checkpoints.items() if s is not None
    }


class BackfillProgress:
    """A backfill's checkpoints and `notes`. It is safe to resume from any saved version."""

    def __init__(self, cluster: Cluster, clock: Clock, profile: Profile, key: str) -> None:
        self._cluster = cluster
        self._profile = profile
        self.key = key
        record = state.read(cluster, key)
        self.is_stored = record is not None
        body = record.body if record else {}
        self.notes: Json = body.get("notes", {})
        self._done: dict[str, Checkpoints] = {
            uuid: {int(shard): Checkpoint(*checkpoint) for shard, checkpoint in checkpoints.items()}
            for uuid, checkpoints in body.get("done", {}).items()
        }
        self._saving = Every(clock, _SAVE_INTERVAL)
        self._saving.due()

    def done(self, uuid: str) -> Checkpoints:
        return self._done.setdefault(uuid, {})

    def save(self) -> None:
        body = {
            "kind": "backfill",
            "profile_id": self._profile.id,
            "notes": self.notes,
            "done": {uuid: _stored(checkpoints) for uuid, checkpoints in self._done.items()},
        }
        state.overwrite(self._cluster, [state.Record(self.key, body)])
        self.is_stored = True

    def save_now_and_then(self) -> None:
        if self._saving.due():
            with suppress(EngineError):
                self.save()

    @contextmanager
    def saved_on_interrupt(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            with suppress(EngineError):
                self.save()
            raise

    def discard(self) -> None:
        if self.is_stored:
            state.delete(self._cluster, [self.key])
            self.is_stored = False
