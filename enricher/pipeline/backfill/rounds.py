"""One finite round over an index: all that is visible now, through the queue, until it is done."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from enricher.engine import indices
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError, OutageError
from enricher.pipeline.clock import Clock, Every
from enricher.pipeline.scan.checkpoints import Checkpoints, present, resumed
from enricher.pipeline.scan.dispatch import Dispatcher
from enricher.pipeline.scan.jobs import Job
from enricher.pipeline.scan.shard_scan import ShardScan
from enricher.pipeline.setup.preflight import check_unblocked
from enricher.pipeline.state import profiles

_CHECK_INTERVAL = 2.0


@dataclass(frozen=True)
class Tally:
    read: int = 0
    wanted: int = 0
    pending: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.read + other.read, self.wanted + other.wanted, self.pending + other.pending
        )


@dataclass(frozen=True)
class Rounds:
    """Runs finite scans of one profile's indices through a dispatcher."""

    cluster: Cluster
    clock: Clock
    dispatcher: Dispatcher
    profile: Profile
    pause: float

    def run(
        self,
        job: Job,
        written: Index,
        checkpoints: Checkpoints,
        done: Checkpoints,
        on_step: Callable[[Tally], None],
    ) -> Tally:
        """Goes from `done` up to `checkpoints`, keeping `done` true all along."""
        scans = {}
        for shard, checkpoint in checkpoints.items():
            scans[shard] = ShardScan(self.cluster, job, shard, resumed(done, shard, checkpoint))
            scans[shard].end = checkpoint.seq_no
        check = Every(self.clock, _CHECK_INTERVAL)
        while True:
            if check.due():
                with suppress(OutageError):  # The scans report it, and wait.
                    self._check(job.shard_query(None).index, written, checkpoints)
            eager = self.dispatcher.step(list(scans.values()))
            done |= {s: replace(checkpoints[s], seq_no=scan.cursor) for s, scan in scans.items()}
            tally = sum(
                (Tally(n.read_count, n.wanted_count, n.pending_count) for n in scans.values()),
                Tally(),
            )
            on_step(tally)
            if all(scan.finished for scan in scans.values()):
                return tally
            if not eager:
                self.clock.sleep(self.pause)

    def _check(self, read: Index, written: Index, checkpoints: Checkpoints) -> None:
        if not profiles.is_in_force(self.cluster, self.profile):
            raise EnricherError(
                f"The profile of {self.profile.name!r} was changed or removed meanwhile. "
                "Run the backfill again."
            )
        check_unblocked(present(self.cluster, written))
        if read.uuid != written.uuid:
            present(self.cluster, read)
        if None not in checkpoints:
            now = indices.checkpoints(self.cluster, read.name).get(read.uuid, {})
            if any(
                checkpoint.history != checkpoints[shard].history
                for shard, checkpoint in now.items()
            ):
                raise EnricherError(f"Index {read.name!r} was restored. Run the backfill again.")
