"""The one task, and what happens to a batch when its process dies."""

import logging
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import Any

from billiard.exceptions import WorkerLostError
from celery import Celery
from celery.worker.request import Request

from enricher import metrics
from enricher.broker.celery_app import TASK
from enricher.broker.queue import CeleryQueue
from enricher.engine.cluster import connect
from enricher.enrichment.recent import RecentFields
from enricher.errors import EnricherError, OutageError
from enricher.pipeline.batch import Batch
from enricher.pipeline.clock import Backoff, Clock
from enricher.pipeline.write.worker import Worker
from enricher.settings import Settings

log = logging.getLogger(__name__)


def register(app: Celery, settings: Settings) -> None:
    clock = Clock()
    backoff = Backoff(clock, (EnricherError,))
    recent = RecentFields()  # Before the fork, so that the children share it.

    @cache
    def worker() -> Worker:
        """This child's own worker, since a connection cannot be shared across a fork."""
        return Worker(connect(settings), clock, lambda: _alarm(settings.extraction_timeout), recent)

    def enrich(message: dict[str, Any]) -> None:
        # A batch that fails is dropped, for its sender will send it again. The pause keeps us from
        # emptying the queue into an outage.
        backoff.wait()
        with backoff.attempt():
            worker().enrich(Batch.from_json(message))

    class Isolating(Request):  # type: ignore[misc]
        """A task's request, which the parent process keeps and so outlives the child."""

        def on_failure(self, exc_info: Any, *args: Any, **kwargs: Any) -> None:
            error = getattr(exc_info.exception, "exc", exc_info.exception)
            if isinstance(error, WorkerLostError):
                _isolate(settings, Batch.from_json(self.args[0]), str(error))
                kwargs["return_ok"] = True  # We have reported it, so Celery need not.
            super().on_failure(exc_info, *args, **kwargs)

    app.task(enrich, name=TASK, Request=Isolating, shared=False)


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Kills this process if the block takes longer than `seconds`.

    The signal's default action ends it even inside C code that never returns.
    """
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _isolate(settings: Settings, batch: Batch, how: str) -> None:
    """Queues each document of a batch alone, after a worker has died on the batch."""
    metrics.DEATHS.inc()
    cause = (
        f"Extraction took more than {settings.extraction_timeout:g} s."
        if "SIGALRM" in how
        else f"The document killed its worker. {how.partition(' Job:')[0]}"
    )
    log.warning(
        "A worker died on a batch of %d from %r; retrying each document alone.",
        len(batch.refs),
        batch.index,
    )
    with closing(CeleryQueue(settings)) as queue, suppress(OutageError):  # Senders resend too.
        for each in batch.after_death(cause):
            queue.send(each, "live")
