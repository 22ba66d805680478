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

# A batch that may still be in the queue is rarely lost: only if others' batches have refilled it.
_PATIENCE_WHILE_QUEUED = 10
_MOST_DOUBLINGS = 3
_SILENCE_TO_REPORT = 45


class Dispatcher:
    """`rate` is the most documents to send in a second."""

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
        self._landed_at = float("-inf")
        self._landing = Every(clock, settings.poll_interval)
        self._inspection = Every(clock, min(1.0, settings.resend_after))
        self._reminder = Every(clock, 60)
        self._broker = Backoff(clock, (OutageError,))
        self._backoffs: WeakKeyDictionary[ShardScan, Backoff] = WeakKeyDictionary()
        self._turn = 0

    @property
    def broker_is_away(self) -> bool:
        return self._broker.failing

    def step(self, lanes: Sequence[ShardScan]) -> bool:
        """Works for at most about one poll interval. True if it could go on at once."""
        if self._landing.due():
            for lane in lanes:
                if lane.flights and self._backoff(lane).ready:
                    with self._backoff(lane).attempt():
                        if lane.land():
                            self._landed_at = self._clock.now()
        eager = False
        if self._broker.ready:
            with self._broker.attempt():
                if self._inspection.due() or self._broker.failing:
                    self._resend(lanes)
                eager = self._fill(lanes)
        metrics.IN_FLIGHT.labels(self._priority).set(sum(len(lane.flights) for lane in lanes))
        return eager

    def _backoff(self, lane: ShardScan) -> Backoff:
        """Each lane has its own, so that a shard in trouble holds no other up."""
        return self._backoffs.setdefault(lane, Backoff(self._clock))

    def _fill(self, lanes: Sequence[ShardScan]) -> bool:
        deadline = self._clock.now() + self._settings.poll_interval
        healthy = deque(lane for lane in lanes if self._backoff(lane).ready)
        # What is stuck keeps its cursor back, but must not use up the room of all that follows.
        flying = sum(
            flight.resends < _MOST_DOUBLINGS
            for lane in lanes
            if not self._backoff(lane).failing
            for flight in lane.flights
        )
        room = self._settings.batches_in_flight - flying
        healthy.rotate(-self._turn)
        while healthy and room > 0 and self._clock.now() >= self._next_send:
            if self._clock.now() > deadline:
                return True
            lane = healthy.popleft()
            self._turn += 1
            if not lane.waiting and lane.position < lane.end:
                most = min(self._settings.batch_documents, max(1, int(self._rate or 1e9)))
                with self._backoff(lane).attempt():
                    lane.read(most, self._settings.batch_characters)
            if lane.waiting:
                self._send(lane)
                room -= 1
            if (lane.waiting or lane.position < lane.end) and not self._backoff(lane).failing:
                healthy.append(lane)
        return False

    def _send(self, lane: ShardScan) -> None:
        refs = lane.waiting[0]
        self._queue.send(lane.job.batch(refs), self._priority)
        now = self._clock.now()
        lane.flights.append(PendingBatch(refs, now))
        lane.waiting.popleft()
        metrics.QUEUED.labels(self._priority).inc(len(refs))
        if self._rate:
            # The time slept between two steps counts, but no longer pause earns a burst.
            earliest = now - 2 * self._settings.poll_interval
            self._next_send = max(self._next_send, earliest) + len(refs) / self._rate

    def _seems_lost(self, flight: PendingBatch) -> bool:
        now = self._clock.now()
        wait: float = self._settings.resend_after * 2 ** min(flight.resends, _MOST_DOUBLINGS)
        if flight.taken_at is None:
            return now - flight.sent_at > _PATIENCE_WHILE_QUEUED * wait
        return now - flight.taken_at > wait

    def _note_taken(self, flights: Sequence[PendingBatch]) -> None:
        """The queue is first in, first out, so it can hold only the latest of our batches."""
        queued = self._queue.depth(self._priority)
        now = self._clock.now()
        latest_first = sorted(flights, key=lambda flight: flight.sent_at)[::-1]
        for flight in latest_first[queued:]:
            flight.taken_at = now if flight.taken_at is None else flight.taken_at
        silence = now - max(self._landed_at, latest_first[-1].sent_at)
        if queued and silence > _SILENCE_TO_REPORT and self._reminder.due():
            log.warning("Batches are waiting and none is getting done. Is a worker running?")

    def _resend(self, lanes: Sequence[ShardScan]) -> None:
        flying = [(lane, flight) for lane in lanes for flight in lane.flights]
        if not flying:
            return
        self._note_taken([flight for _, flight in flying])
        resent = 0
        for lane, flight in flying:
            if not self._seems_lost(flight) or not self._backoff(lane).ready:
                continue
            with self._backoff(lane).attempt():
                lane.reconsider(flight)
            if flight.refs and not self._backoff(lane).failing:
                self._queue.send(lane.job.batch(flight.refs), self._priority)
                flight.sent_at, flight.taken_at = self._clock.now(), None
                flight.resends += 1
                resent += 1
        if resent:
            metrics.RESENT.inc(resent)
            log.info("Sent %d batches again, as they were not done in time.", resent)
