"""A round: one scan of all that some indices show now, until the workers have done it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from enricher.engine import by_query, indices, writes
from enricher.engine.cluster import Cluster
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mapping
from enricher.engine.shards import read_checkpoints
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError, OutageError
from enricher.pipeline.clock import Clock, Every, retry_outages
from enricher.pipeline.scan.checkpoints import Checkpoints, present, resumed
from enricher.pipeline.scan.dispatch import Dispatcher
from enricher.pipeline.scan.jobs import Job
from enricher.pipeline.scan.shard_scan import ShardScan
from enricher.pipeline.setup import preflight
from enricher.pipeline.state import profiles

# The seconds between two checks that the profile and the indices are still the same.
_CHECK_INTERVAL = 2.0


class Tally(NamedTuple):
    """The documents of a round so far: those read, those sent, and those not yet done."""

    read: int
    wanted: int
    pending: int


class Span(NamedTuple):
    """One index's part in a round, from `done` up to `until`.

    The round moves `done` forward as work is finished. `written` is the index that the workers
    write to.
    """

    job: Job
    written: Index
    until: Checkpoints
    done: Checkpoints


@dataclass(frozen=True)
class Rounds:
    """Runs finite scans of one profile's indices through a dispatcher."""

    cluster: Cluster
    clock: Clock
    dispatcher: Dispatcher
    profile: Profile
    pause: float

    def run(self, spans: Sequence[Span], on_step: Callable[[Tally], None]) -> Tally:
        """Scans a group of indices side by side, until all is done."""
        parts = [(span, shard) for span in spans for shard in span.until]
        scans = []
        for span, shard in parts:
            end = span.until[shard]
            scans.append(ShardScan(self.cluster, span.job, shard, resumed(span.done, shard, end)))
            scans[-1].end = end.seq_no
        check = Every(self.clock, _CHECK_INTERVAL)
        while True:
            if check.due():
                with suppress(OutageError):  # The scans report it, and wait.
                    self._check(spans)
                    self._check_stuck(
                        span
                        for (span, _), scan in zip(parts, scans, strict=True)
                        if self.dispatcher.is_stuck(scan)
                    )
            eager = self.dispatcher.step(scans)
            for (span, shard), scan in zip(parts, scans, strict=True):
                span.done[shard] = replace(span.until[shard], seq_no=scan.cursor)
            counts = ((s.read_count, s.wanted_count, s.pending_count) for s in scans)
            tally = Tally(*map(sum, zip(*counts, strict=True)))
            on_step(tally)
            if all(scan.finished for scan in scans):
                return tally
            if not eager:
                self.clock.sleep(self.pause)

    def _check_stuck(self, stuck: Iterable[Span]) -> None:
        """Raises where batches stay undone for want of a privilege, or as an index is unfit."""
        for span in {span.written.name: span for span in stuck}.values():
            (index,) = present(self.cluster, [span.written])
            writes.probe(self.cluster, index.name, preflight.must_delete(self.profile, index))
            if not span.job.batch(()).destination:
                preflight.check(self.profile, index, read_mapping(self.cluster, index.name))

    def _is_in_force(self) -> bool:
        """Whether the profile is unchanged. Raises MissingStateError while it is lost."""
        cluster, profile = self.cluster, self.profile
        now = profiles.reload(cluster, profile) or profiles.successor(cluster, profile)
        return now is not None and (now.id, now.digest) == (profile.id, profile.digest)

    def _check(self, spans: Sequence[Span]) -> None:
        """Raises if the profile has changed, or an index was blocked, deleted or restored."""
        if not retry_outages(self.clock, self._is_in_force):
            raise profiles.ProfileChangedError(
                f"The profile of {self.profile.name!r} was changed or removed meanwhile. "
                "Run the backfill again."
            )
        read, written = [s.job.shard_query(None).index for s in spans], [s.written for s in spans]
        for index in present(self.cluster, written):
            preflight.check_unblocked(index)
        retry_outages(self.clock, partial(by_query.check_free, self.cluster, written))
        if read != written:
            present(self.cluster, read)
        if None in spans[0].until:
            return
        now = read_checkpoints(self.cluster, indices.names(read))
        for index, span in zip(read, spans, strict=True):
            if any(c.history != span.until[s].history for s, c in now.get(index.uuid, {}).items()):
                raise EnricherError(f"Index {index.name!r} was restored. Run the backfill again.")
