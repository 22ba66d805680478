"""`run` and `watch`: a watcher that stays up, with embedded workers or with a broker."""

import logging
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial

from enricher import metrics
from enricher.app.profiles import to_watch
from enricher.broker.embedded_workers import embedded_workers
from enricher.broker.launch import worker_environment
from enricher.broker.queue import CeleryQueue
from enricher.engine.cluster import Cluster
from enricher.enrichment.choices import Choices
from enricher.enrichment.profile import Profile
from enricher.pipeline.batch import Queue
from enricher.pipeline.clock import Clock
from enricher.pipeline.watch.index_watcher import WatchContext
from enricher.pipeline.watch.watcher import Watcher
from enricher.settings import Settings

log = logging.getLogger(__name__)

# A step may sit out a few time-outs; one that takes longer than this many is stuck.
_STUCK_AFTER_TIMEOUTS = 10


def run(
    settings: Settings,
    cluster: Cluster,
    names: Sequence[str],
    choices: Choices,
    new_only: bool,
    workers: int | None,
) -> None:
    with embedded_workers(settings, workers) as queue:
        watched = to_watch(cluster, names, choices, queue.start_early)
        queue.serve(watched)
        queue.keep_running()
        _watch(settings, cluster, queue, watched, new_only, queue.keep_running)


def watch(
    settings: Settings, cluster: Cluster, names: Sequence[str], choices: Choices, new_only: bool
) -> None:
    queue = CeleryQueue(settings)
    queue.check()
    _watch(settings, cluster, queue, to_watch(cluster, names, choices), new_only)


def _watch(
    settings: Settings,
    cluster: Cluster,
    queue: Queue,
    watched: Sequence[Profile],
    new_only: bool,
    between_steps: Callable[[], None] = lambda: None,
) -> None:

    clock = Clock()
    context = WatchContext(cluster, clock, settings, new_only, partial(_start_learning, settings))
    watcher = Watcher(context, queue, watched)
    if settings.metrics_port:
        limit = _STUCK_AFTER_TIMEOUTS * settings.request_timeout
        metrics.serve(
            settings.metrics_host,
            settings.metrics_port,
            alive=lambda: clock.now() - watcher.stepped_at < limit,
            ready=lambda: watcher.healthy,
        )
    log.info("Connected to %s.", cluster.described)
    watcher.run(between_steps)


def _start_learning(settings: Settings, name: str) -> subprocess.Popen[bytes]:
    """Starts the process in which a profile learns.

    It has a session of its own, so that Ctrl-C goes to the watcher, which ends it in order.
    """
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "enricher_workers.learner", name],
        env=worker_environment(settings),
        stdin=subprocess.PIPE,
        start_new_session=True,
    )
