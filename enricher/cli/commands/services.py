"""`enricher run`, `watch` and `worker`: the commands that stay up."""

from dataclasses import replace
from typing import Annotated

import typer

from enricher import app
from enricher.cli.flags import Connection, IgnoreVersions, IndexNames, MetricsPort, Workers
from enricher.cli.shaping import ProfileFlags
from enricher.process import shared_metrics, until_stopped

NewOnly = Annotated[
    bool, typer.Option("--new-only", help="Leave the documents that are already there untagged.")
]


def run(
    indices: IndexNames,
    flags: ProfileFlags,
    connection: Connection,
    workers: Workers = None,
    new_only: NewOnly = False,
    ignore_versions: IgnoreVersions = None,
    metrics_port: MetricsPort = None,
) -> None:
    """Tag new, changed and existing documents until stopped. Needs no broker."""
    with until_stopped():
        choices = replace(flags.choices(), ignore_versions=ignore_versions)
        settings, cluster = connection.open(metrics_port=metrics_port)
        with shared_metrics(bool(settings.metrics_port)):
            app.watch.run(settings, cluster, indices, choices, new_only, workers)


def watch(
    indices: IndexNames,
    flags: ProfileFlags,
    connection: Connection,
    new_only: NewOnly = False,
    ignore_versions: IgnoreVersions = None,
    metrics_port: MetricsPort = None,
) -> None:
    """Queue new, changed and existing documents for `enricher worker`, until stopped."""
    with until_stopped():
        choices = replace(flags.choices(), ignore_versions=ignore_versions)
        settings, cluster = connection.open(metrics_port=metrics_port)
        app.watch.watch(settings, cluster, indices, choices, new_only)


def worker(
    connection: Connection, workers: Workers = None, metrics_port: MetricsPort = None
) -> None:
    """Tag the batches in the broker's queue, for every profile, until stopped."""
    app.connection.become_worker(connection.settings(metrics_port=metrics_port), workers)
