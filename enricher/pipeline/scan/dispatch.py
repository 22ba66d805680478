"""Keeps a bounded number of batches in flight, and sends again those that seem lost."""

import logging
from collections import deque
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from enricher import metrics
from enricher.errors import OutageError
from enricher.pipeline.batch import Priority, Queue
from enricher.pipeline.clock import Backoff, Clock, Every
from enricher.pipeline.scan.shard_scan import PendingBatch, ShardScan
from enricher.settings import Settings

log = logging.getLogger(__name__)

# A batch that may still be in the queue is given this many times as long before it is sent again.
# It is rarely lost: only if other senders' batches have refilled the queue.
_PATIENCE_WHILE_QUEUED = 10
# The wait before a batch is sent again doubles with each try, up to this many times.
_MOST_DOUBLINGS = 3
# The seconds without a finished batch after which the user is warned.
_SILENCE_TO_REPORT = 45


class Dispatcher:
    """Sends the scans' batches to one queue, at most `rate` documents a second."""

    def __init__(
        self,
        queue: Queue,
        priority: Priority,
        clock: Clock,
        settings: Settings,
        rate: float | None = None,
    ) -> None:
        self._queue = queue
        self._priority = priority
        self._clock = clock
        self._settings = settings
        self._rate = rate
        self._next_send = float("-inf")
        self._done_at = float("-inf")
        self._checking = Every(clock, settings.poll_interval)
        self._inspection = Every(clock, min(1.0, settings.resend_after))
        self._reminder = Every(clock, 60)
        self._broker = Backoff(clock, (OutageError,))
        self._backoffs: WeakKeyDictionary[ShardScan, Backoff] = WeakKeyDictionary()
        self._turn = 0

    @property
    def broker_is_away(self) -> bool:
        return self._broker.failing

    def is_stuck(self, scan: ShardScan) -> bool:
        return self._backoff(scan).failing or any(batch.resends for batch in scan.sent)

    def step(self, scans: Sequence[ShardScan]) -> bool:
        """Works for at most about one poll interval. True if it could go on at once."""
        if self._checking.due():
            for scan in scans:
                if scan.sent and self._backoff(scan).ready:
                    with self._backoff(scan).attempt():
                        if scan.drop_done():
                            self._done_at = self._clock.now()
        eager = False
        if self._broker.ready:
            with self._broker.attempt():
                if self._inspection.due() or self._broker.failing:
                    self._resend(scans)
                eager = self._fill(scans)
        metrics.IN_FLIGHT.labels(self._priority).set(sum(len(scan.sent) for scan in scans))
        return eager

    def _backoff(self, scan: ShardScan) -> Backoff:
        """The scan's own backoff, so that a shard in trouble holds no other up."""
        return self._backoffs.setdefault(scan, Backoff(self._clock))

    def _fill(self, scans: Sequence[ShardScan]) -> bool:
        """Sends batches from the scans in turn while there is room. True if it ran out of time."""
        deadline = self._clock.now() + self._settings.poll_interval
        healthy = deque(scan for scan in scans if self._backoff(scan).ready)
        # What is stuck keeps its cursor back, but must not use up the room of all that follows.
        in_flight = sum(
            batch.resends < _MOST_DOUBLINGS
            for scan in scans
            if not self._backoff(scan).failing
            for batch in scan.sent
        )
        room = self._settings.batches_in_flight - in_flight
        healthy.rotate(-self._turn)
        while healthy and room > 0 and self._clock.now() >= self._next_send:
            if self._clock.now() > deadline:
                return True
            scan = healthy.popleft()
            self._turn += 1
            if not scan.waiting and scan.position < scan.end:
                most = min(self._settings.batch_documents, max(1, int(self._rate or 1e9)))
                with self._backoff(scan).attempt():
                    scan.read(most, self._settings.batch_characters)
            if scan.waiting:
                self._send(scan)
                room -= 1
            if (scan.waiting or scan.position < scan.end) and not self._backoff(scan).failing:
                healthy.append(scan)
        return False

    def _send(self, scan: ShardScan) -> None:
        refs = scan.waiting[0]
        self._queue.send(scan.job.batch(refs), self._priority)
        now = self._clock.now()
        scan.sent.append(PendingBatch(refs, now))
        scan.waiting.popleft()
        metrics.QUEUED.labels(self._priority).inc(len(refs))
        if self._rate:
            # The time slept between two steps counts, but no longer pause earns a burst.
            earliest = now - 2 * self._settings.poll_interval
            self._next_send = max(self._next_send, earliest) + len(refs) / self._rate

    def _seems_lost(self, batch: PendingBatch) -> bool:
        now = self._clock.now()
        wait: float = self._settings.resend_after * 2 ** min(batch.resends, _MOST_DOUBLINGS)
        if batch.taken_at is None:
            return now - batch.sent_at > _PATIENCE_WHILE_QUEUED * wait
        return now - batch.taken_at > wait

    def _note_taken(self, sent: Sequence[PendingBatch]) -> None:
        """Notes which batches a worker has taken, judging by the queue's depth.

        The queue is first in, first out, so it can hold only the latest of our batches.
        """
        queued = self._queue.depth(self._priority)
        now = self._clock.now()
        latest_first = sorted(sent, key=lambda batch: batch.sent_at)[::-1]
        for batch in latest_first[queued:]:
            batch.taken_at = now if batch.taken_at is None else batch.taken_at
        silence = now - max(self._done_at, latest_first[-1].sent_at)
        if queued and silence > _SILENCE_TO_REPORT and self._reminder.due():
            log.warning("Batches are waiting and none is getting done. %s", self._queue.why_silent)

    def _resend(self, scans: Sequence[ShardScan]) -> None:
        in_flight = [(scan, batch) for scan in scans for batch in scan.sent]
        if not in_flight:
            return
        self._note_taken([batch for _, batch in in_flight])
        resent = 0
        for scan, batch in in_flight:
            if not self._seems_lost(batch) or not self._backoff(scan).ready:
                continue
            with self._backoff(scan).attempt():
                scan.reconsider(batch)
            if batch.refs and not self._backoff(scan).failing:
                self._queue.send(scan.job.batch(batch.refs), self._priority)
                batch.sent_at, batch.taken_at = self._clock.now(), None
                batch.resends += 1
                resent += 1
        if resent:
            metrics.RESENT.inc(resent)
            log.info("Sent %d batches again, as they were not done in time.", resent)
