"""`enricher run`, `watch` and `worker`: the commands that stay up."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from enricher.cli.connection import Connection, IndexNames, MetricsPort, Workers, stop_on_signals
from enricher.cli.groups import grouped
from enricher.cli.init import ProfileFlags, set_up
from enricher.metrics_folder import pooled_metrics

if TYPE_CHECKING:
    from enricher.engine.cluster import Cluster
    from enricher.enrichment.profile import Profile
    from enricher.pipeline.batch import Queue
    from enricher.settings import Settings

log = logging.getLogger(__name__)

# A step may sit out a few time-outs; one that takes longer than this many is stuck.
_STUCK_AFTER_TIMEOUTS = 10

NewOnly = Annotated[
    bool, typer.Option("--new-only", help="Leave the documents that are already there untagged.")
]


@grouped
def run(
    indices: IndexNames,
    flags: ProfileFlags,
    connection: Connection,
    workers: Workers = None,
    new_only: NewOnly = False,
    metrics_port: MetricsPort = None,
) -> None:
    """Tag new, changed and existing documents until stopped. Needs no broker."""
    stop_on_signals()
    with suppress(KeyboardInterrupt):
        settings, cluster = connection.open(metrics_port=metrics_port)
        with pooled_metrics(bool(settings.metrics_port)):
            from enricher.broker.own_workers import own_workers

            watched = _profiles(cluster, indices, flags)
            with own_workers(settings, workers, watched) as queue:
                queue.keep_running()
                _watch(settings, cluster, queue, watched, new_only, queue.keep_running)
    log.info("Stopped.")


@grouped
def watch(
    indices: IndexNames,
    flags: ProfileFlags,
    connection: Connection,
    new_only: NewOnly = False,
    metrics_port: MetricsPort = None,
) -> None:
    """Queue new, changed and existing documents for `enricher worker`, until stopped."""
    stop_on_signals()
    with suppress(KeyboardInterrupt):
        from enricher.broker.queue import CeleryQueue

        settings, cluster = connection.open(metrics_port=metrics_port)
        queue = CeleryQueue(settings)
        queue.check()
        _watch(settings, cluster, queue, _profiles(cluster, indices, flags), new_only)
    log.info("Stopped.")


@grouped
def worker(
    connection: Connection, workers: Workers = None, metrics_port: MetricsPort = None
) -> None:
    """Tag the batches in the broker's queue, for every profile, until stopped."""
    from enricher.broker.launch import worker_command, worker_environment

    environment = worker_environment(connection.settings(metrics_port=metrics_port))
    command = worker_command(workers)
    os.execve(command[0], command, environment)


def _profiles(cluster: "Cluster", names: Sequence[str], flags: ProfileFlags) -> list["Profile"]:
    from enricher.pipeline.setup import init, preflight
    from enricher.pipeline.state import profiles

    found = []
    for name in dict.fromkeys(names):
        # A saved profile's indices may come and go, or be unfit; the watcher reports on each.
        profile = None if flags.given else profiles.load(cluster, name)
        profile = profile or set_up(cluster, init.plan(cluster, name, flags.choices())).profile
        profiles.check_not_retired(profile)
        preflight.check_updatable(profile)
        found.append(profile)
    return found


def _watch(
    settings: "Settings",
    cluster: "Cluster",
    queue: "Queue",
    watched: Sequence["Profile"],
    new_only: bool,
    between_steps: Callable[[], None] = lambda: None,
) -> None:
    from enricher import metrics
    from enricher.pipeline.clock import SystemClock
    from enricher.pipeline.watch.index_watcher import Watch
    from enricher.pipeline.watch.watcher import Watcher

    clock = SystemClock()
    watcher = Watcher(Watch(cluster, clock, settings, new_only), queue, watched)
    if settings.metrics_port:
        limit = _STUCK_AFTER_TIMEOUTS * settings.request_timeout
        metrics.serve(
            settings.metrics_host,
            settings.metrics_port,
            alive=lambda: clock.now() - watcher.stepped_at < limit,
            ready=lambda: watcher.healthy,
        )
    log.info("Connected to %s %s at %s.", cluster.product, cluster.version, cluster.address)
    watcher.run(between_steps)
