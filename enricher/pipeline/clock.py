"""Time, passed in so that the pipeline's rules can be tested without sleeping."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from enricher import metrics
from enricher.engine.errors import EngineError
from enricher.errors import EnricherError, OutageError

log = logging.getLogger(__name__)

T = TypeVar("T")

# The seconds between attempts, which double from the first pause up to the longest.
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 8.0


class Clock:
    """The real time. Tests pass in their own."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class Every:
    """A timer whose `due()` is true at once, and from then on once per interval."""

    def __init__(self, clock: Clock, seconds: float) -> None:
        self._clock = clock
        self._seconds = seconds
        self._last = float("-inf")

    def due(self) -> bool:
        if self._clock.now() - self._last < self._seconds:
            return False
        self._last = self._clock.now()
        return True


class Backoff:
    """Spaces out the attempts at something that fails, and logs each new failure once."""

    def __init__(
        self, clock: Clock, waited_out: tuple[type[EnricherError], ...] = (OutageError, EngineError)
    ) -> None:
        self._clock = clock
        self._waited_out = waited_out
        self._pause = 0.0
        self._next = float("-inf")
        self._complaint: str | None = None

    @property
    def ready(self) -> bool:
        return self._clock.now() >= self._next

    @property
    def failing(self) -> bool:
        return self._complaint is not None

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Runs its block as one attempt, and swallows an error that is to be waited out."""
        try:
            yield
        except self._waited_out as error:
            metrics.ERRORS.inc()
            if str(error) != self._complaint:
                log.warning("%s Waiting to try again.", error)
            self._complaint = str(error)
            self._pause = min(max(2 * self._pause, FIRST_PAUSE), LONGEST_PAUSE)
            self._next = self._clock.now() + self._pause
        else:
            if self.failing:
                log.info("Working again.")
            self._complaint, self._pause = None, 0.0

    def wait(self) -> None:
        self._clock.sleep(max(0.0, self._next - self._clock.now()))


def retry_outages(clock: Clock, action: Callable[[], T]) -> T:
    """Returns the action's result, trying again for as long as an outage lasts."""
    backoff = Backoff(clock, (OutageError,))
    while True:
        with backoff.attempt():
            return action()
        backoff.wait()
