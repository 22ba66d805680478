"""A worker's life: check, load the models once, fork, and consume until told to stop."""

import gc
import logging
import os
import socket
import warnings
from collections.abc import Sequence
from contextlib import closing

import billiard
from celery import signals
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from kombu.transport import virtual

from enricher import metrics
from enricher.broker.celery_app import celery_app
from enricher.broker.queue import CeleryQueue
from enricher.engine.cluster import connect
from enricher.enrichment.enrich import extractor_for
from enricher.forking import default_processes
from enricher.logs import start_logging
from enricher.options import Options
from enricher.pipeline.clock import Clock, retry_outages
from enricher.pipeline.state import profiles
from enricher.settings import Settings
from enricher_workers import tasks

log = logging.getLogger(__name__)


def serve(settings: Settings, processes: int, profile_names: Sequence[str], patient: bool) -> bool:
    """Runs a worker. True if it was told to stop, false if Celery gave up.

    A `patient` worker starts in mid-run, when an outage is to be waited out, not reported.
    """
    start_logging(settings.log_format, settings.log_level)
    # Connected, this keeps Celery from replacing our logging with its own.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    # Celery prints its farewell to stdout, past the log.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    billiard.get_logger().propagate = True
    warnings.filterwarnings("ignore", category=SecurityWarning)  # about root: we unpickle nothing
    warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)

    # Senders resend what a worker drops. kombu's attempt at it dumps files when Redis is away.
    virtual.Channel.do_restore = False

    def check() -> list[Options]:
        with closing(CeleryQueue(settings)) as queue:
            queue.check()
        return _needed_options(settings, profile_names)

    needed = retry_outages(Clock(), check) if patient else check()
    # Loaded before the fork: children share the memory, and start within Celery's 4 s limit.
    extractors = list(map(extractor_for, needed))
    gc.freeze()

    app, processes = celery_app(settings), processes or default_processes()
    tasks.register(app, settings)
    worker = app.Worker(
        hostname=f"enricher-{os.getpid()}@{socket.gethostname()}",
        concurrency=processes,
        pool_cls="prefork",
        quiet=True,
        redirect_stdouts=False,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    languages = dict.fromkeys(code for each in extractors for code in each.options.languages)

    def ready(**_: object) -> None:
        log.info("The workers are ready, for %s: %d in all.", ", ".join(languages), processes)
        if settings.metrics_port and not profile_names:
            metrics.serve(
                settings.metrics_host,
                settings.metrics_port,
                alive=lambda: True,
                ready=lambda: bool(getattr(worker.consumer.connection, "connected", False)),
            )

    signals.worker_ready.connect(ready, weak=False)
    told: list[object] = []
    signals.worker_shutting_down.connect(lambda sig, **_: told.append(sig), weak=False)
    worker.start()
    return bool(told)


def _needed_options(settings: Settings, names: Sequence[str]) -> list[Options]:
    """The options to load models for; with no profile yet, the defaults."""
    stored = profiles.load_all(connect(settings))
    served = [each for each in stored if each.name in names or not names]
    return [each.options for each in served if not (each.retired or each.ingest_only)] or [
        Options()
    ]
