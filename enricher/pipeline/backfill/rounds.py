"""One finite round over an index: all that is visible now, through the queue, until it is done."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, Scan
from enricher.engine.errors import EngineError, UnavailableError, is_unoffered
from enricher.engine.indices import Checkpoint, Index
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError, OutageError
from enricher.pipeline.clock import Clock, Every, retry_outages
from enricher.pipeline.scan.dispatch import Dispatcher
from enricher.pipeline.scan.jobs import Job
from enricher.pipeline.scan.pager import Pager
from enricher.pipeline.scan.shard_scan import ShardScan
from enricher.pipeline.state import profiles

# By shard. Where the cluster refuses stats or refresh, the one key None stands for all shards.
Checkpoints = dict[int | None, Checkpoint]

_CHECK_INTERVAL = 2.0


class BlockedError(EnricherError):
    """The index takes no writes, and will not until an operator says so."""


def visible_marks(cluster: Cluster, index: Index) -> Checkpoints:
    """The checkpoints, with everything up to them made visible to search."""
    try:
        marks = indices.checkpoints(cluster, index.name).get(index.uuid, {})
        if len(marks) < index.shards:
            _present(cluster, index)
            raise UnavailableError(f"A shard of {index.name!r} is down.")
        indices.refresh(cluster, index.name)
    except EngineError as error:
        if not is_unoffered(error):
            raise
        indices.refresh_if_allowed(cluster, index.name)
        return {None: Checkpoint(documents.highest_seq_no(cluster, index), "")}
    return dict(marks.items())


def resumed(done: Mapping[int | None, Checkpoint], shard: int | None, mark: Checkpoint) -> int:
    """Where to go on from. Across all shards at once, a new write can have any number.

    Under a new primary, writes that we took for done may have been undone.
    """
    before = done.get(shard)
    if (
        shard is None
        or before is None
        or (before.history, before.primary) != (mark.history, mark.primary)
    ):
        return -1
    return min(before.seq_no, mark.seq_no)


def walk(
    cluster: Cluster,
    clock: Clock,
    scan_of: Callable[[int | None], Scan],
    marks: Checkpoints,
    done: Checkpoints | None = None,
) -> Iterator[list[Document]]:
    """Pages of documents, for work that needs no queue."""
    for shard, mark in marks.items():
        pager = Pager(cluster, scan_of(shard))
        position = resumed(done or {}, shard, mark)
        while position < mark.seq_no:
            found, position = retry_outages(clock, partial(pager.read, position, mark.seq_no))
            pager.fit(len(found), sum(rough_size(each) for each in found))
            if found:
                yield found


def rough_size(document: Document) -> int:
    return len(repr(document.source))


def _present(cluster: Cluster, index: Index) -> Index:
    for each in indices.resolve(cluster, index.name):
        if each.uuid == index.uuid:
            return each
    raise EnricherError(f"Index {index.name!r} was deleted or closed meanwhile.")


def check_unblocked(index: Index) -> None:
    """The flood-stage block lifts by itself when the disk has room, so it is waited out."""
    if index.write_block and not index.write_block.endswith("allow_delete"):
        raise BlockedError(
            f"Index {index.name!r} has {index.write_block} set. Lift the block first."
        )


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
    cluster: Cluster
    clock: Clock
    dispatcher: Dispatcher
    profile: Profile
    pause: float

    def run(
        self,
        job: Job,
        written: Index,
        marks: Checkpoints,
        done: Checkpoints,
        on_step: Callable[[Tally], None],
    ) -> Tally:
        """Goes from `done` up to `marks`, keeping `done` true all along."""
        lanes = {}
        for shard, mark in marks.items():
            lanes[shard] = ShardScan(self.cluster, job, shard, resumed(done, shard, mark))
            lanes[shard].end = mark.seq_no
        check = Every(self.clock, _CHECK_INTERVAL)
        while True:
            if check.due():
                with suppress(OutageError):  # The lanes report it, and wait.
                    self._check(job.scan(None).index, written, marks)
            eager = self.dispatcher.step(list(lanes.values()))
            done |= {s: replace(marks[s], seq_no=lane.cursor) for s, lane in lanes.items()}
            tally = sum(
                (Tally(n.read_count, n.wanted_count, n.pending_count) for n in lanes.values()),
                Tally(),
            )
            on_step(tally)
            if all(lane.finished for lane in lanes.values()):
                return tally
            if not eager:
                self.clock.sleep(self.pause)

    def _check(self, read: Index, written: Index, marks: Checkpoints) -> None:
        if not profiles.is_in_force(self.cluster, self.profile):
            raise EnricherError(
                f"The profile of {self.profile.name!r} was changed or removed meanwhile. "
                "Run the backfill again."
            )
        check_unblocked(_present(self.cluster, written))
        if read.uuid != written.uuid:
            _present(self.cluster, read)
        if None not in marks:
            now = indices.checkpoints(self.cluster, read.name).get(read.uuid, {})
            if any(mark.history != marks[shard].history for shard, mark in now.items()):
                raise EnricherError(f"Index {read.name!r} was restored. Run the backfill again.")
