"""One range of one shard on its way through the queue, and the cursor that trails the work."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from enricher import metrics
from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Ref
from enricher.pipeline.scan.jobs import Job, Verdict
from enricher.pipeline.scan.pager import Pager


@dataclass
class PendingBatch:
    """The documents of a sent batch that are not known to be done."""

    refs: list[Ref]
    sent_at: float
    taken_at: float | None = None
    resends: int = 0


class ShardScan:
    """Reads from `position` up to `end`, which its owner moves as more becomes visible.

    Work is always noted in its next stage before it leaves the last, so that the cursor is true
    even after an interrupt between two statements.
    """

    def __init__(self, cluster: Cluster, job: Job, shard: int | None, cursor: int) -> None:
        self.job = job
        self.position = self.end = cursor
        self.waiting: deque[list[Ref]] = deque()
        self.flights: list[PendingBatch] = []
        self.read_count = 0
        self.wanted_count = 0
        self._cluster = cluster
        self._scan = job.scan(shard)
        self._pager = Pager(cluster, self._scan)

    @property
    def _pending(self) -> list[list[Ref]]:
        return [*self.waiting, *(flight.refs for flight in self.flights if flight.refs)]

    @property
    def cursor(self) -> int:
        """Every document up to here is done. Being queued is not being done."""
        return min((refs[0].seq_no - 1 for refs in self._pending), default=self.position)

    @property
    def pending_count(self) -> int:
        return sum(map(len, self._pending))

    @property
    def finished(self) -> bool:
        return self.cursor >= self.end

    def read(self, most_documents: int, most_characters: int) -> None:
        found, reached = self._pager.read(self.position, self.end)
        verdicts = self.job.judge(found)
        self._pager.fit(len(verdicts), sum(each.size for each in verdicts))
        wanted = [each for each in verdicts if each.wanted]
        self.waiting.extend(_batches(wanted, most_documents, most_characters))
        self.position = reached
        self.read_count += len(verdicts)
        self.wanted_count += len(wanted)
        metrics.SCANNED.inc(len(verdicts))

    def land(self) -> bool:
        """Drops what is done. True if anything was."""
        # A batch is written in one request, so one of its documents tells when to check the rest.
        still = set(self.job.unfinished([flight.refs[-1] for flight in self.flights]))
        stirred = [flight for flight in self.flights if flight.refs[-1] not in still]
        still = set(self.job.unfinished([ref for flight in stirred for ref in flight.refs[:-1]]))
        self._keep(stirred, still)
        return bool(stirred)

    def reconsider(self, flight: PendingBatch) -> None:
        """Judges an overdue flight's documents again from their text, before they are resent."""
        refs = self.job.unfinished(flight.refs)
        now = documents.fetch(self._cluster, self._scan.index.name, refs, self._scan.wanted)
        verdicts = self.job.judge([each for each in now if each])
        self._keep([flight], {each.ref for each in verdicts if each.wanted})

    def _keep(self, flights: Sequence[PendingBatch], still: set[Ref]) -> None:
        for flight in flights:
            flight.refs = [ref for ref in flight.refs if ref in still]
        self.flights = [flight for flight in self.flights if flight.refs]


def _batches(wanted: Sequence[Verdict], most: int, most_characters: int) -> Iterator[list[Ref]]:
    refs: list[Ref] = []
    characters = 0
    for each in wanted:
        if refs and (len(refs) == most or characters + each.size > most_characters):
            yield refs
            refs, characters = [], 0
        refs.append(each.ref)
        characters += each.size
    if refs:
        yield refs
