"""The settings and the cluster that a command works with."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from pydantic import SecretStr

from enricher.broker.launch import worker_command, worker_environment
from enricher.engine.cluster import Cluster, connect
from enricher.logs import start_logging
from enricher.settings import Settings, load_settings


def configure(**given: Any) -> Settings:
    """Loads the settings, and starts the log as they say."""
    settings = load_settings(**given)
    start_logging(settings.log_format, settings.log_level)
    return settings


def open_cluster(**given: Any) -> tuple[Settings, Cluster]:
    settings = configure(**given)
    return settings, connect(settings)


@contextmanager
def private_cluster() -> Iterator[tuple[Settings, Cluster]]:
    """A private OpenSearch. The environment is not read: its settings are for a real cluster."""
    from enricher.local.opensearch import private_node  # Its installer is slow to import.

    with private_node() as node:
        settings = Settings.model_construct(url=SecretStr(node.url))
        yield settings, connect(settings)


def become_worker(settings: Settings, processes: int | None) -> NoReturn:
    """Replaces this process with a worker of the broker's queue."""
    command = worker_command(processes)
    os.execve(command[0], command, worker_environment(settings))
