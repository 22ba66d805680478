"""One range of one shard on its way through the queue, and the cursor that trails the work."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from enricher import metrics
from enricher.batching import batched
from enricher.engine import documents
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Ref
from enricher.pipeline.scan.jobs import Job
from enricher.pipeline.scan.pager import Pager
from enricher.pipeline.scan.read_ahead import ReadAhead

# A page is read ahead after one of this many documents. For fewer, the wait is too short to matter.
_LONG_PAGE = 200


@dataclass
class PendingBatch:
    """The documents of a sent batch that are not known to be done."""

    refs: list[Ref]
    sent_at: float
    taken_at: float | None = None
    resends: int = 0


class ShardScan:
    """A scan from `position` up to `end`, which its owner moves as more becomes visible.

    Work is always noted in its next stage before it leaves the last, so that the cursor is true
    even after an interrupt between two statements.
    """

    def __init__(self, cluster: Cluster, job: Job, shard: int | None, cursor: int) -> None:
        self.job = job
        self.position = self.end = cursor
        self.waiting: deque[list[Ref]] = deque()
        self.sent: list[PendingBatch] = []
        self.read_count = 0
        self.wanted_count = 0
        self._cluster = cluster
        self._query = job.shard_query(shard)
        self._pager = Pager(cluster, self._query)
        self._pages = ReadAhead(self._pager)

    @property
    def _pending(self) -> list[list[Ref]]:
        return [*self.waiting, *(batch.refs for batch in self.sent if batch.refs)]

    @property
    def cursor(self) -> int:
        """The sequence number up to which every document is done, and not merely queued."""
        return min((refs[0].seq_no - 1 for refs in self._pending), default=self.position)

    @property
    def pending_count(self) -> int:
        return sum(map(len, self._pending))

    @property
    def finished(self) -> bool:
        return self.cursor >= self.end

    def read(self, most_documents: int, most_characters: int) -> None:
        """Reads the next page, and puts the documents that the job wants into waiting batches."""
        page, complete_to = self._pages.read(self.position, self.end)
        verdicts = self.job.judge(page)
        self._pager.fit(len(verdicts), sum(each.size for each in verdicts))
        if len(page) >= _LONG_PAGE and complete_to < self.end:
            self._pages.start(complete_to, self.end)
        wanted = [each for each in verdicts if each.wanted]
        batches = batched(wanted, lambda each: each.size, most_documents, most_characters)
        self.waiting.extend([each.ref for each in batch] for batch in batches)
        self.position = complete_to
        self.read_count += len(verdicts)
        self.wanted_count += len(wanted)
        metrics.SCANNED.inc(len(verdicts))

    def drop_done(self) -> bool:
        """Forgets the sent documents that are done, and returns whether there were any."""
        # A batch is written in one request, so one of its documents tells when to check the rest.
        still = set(self.job.unfinished([batch.refs[-1] for batch in self.sent]))
        moved = [batch for batch in self.sent if batch.refs[-1] not in still]
        still = set(self.job.unfinished([ref for batch in moved for ref in batch.refs[:-1]]))
        self._keep(moved, still)
        return bool(moved)

    def reconsider(self, batch: PendingBatch) -> None:
        """Judges an overdue batch's documents again from their text, before they are resent."""
        refs = self.job.unfinished(batch.refs)
        now = documents.fetch(self._cluster, self._query.index.name, refs, self._query.wanted)
        verdicts = self.job.judge([each for each in now if each])
        self._keep([batch], {each.ref for each in verdicts if each.wanted})

    def _keep(self, sent: Sequence[PendingBatch], still: set[Ref]) -> None:
        for batch in sent:
            batch.refs = [ref for ref in batch.refs if ref in still]
        self.sent = [batch for batch in self.sent if batch.refs]
