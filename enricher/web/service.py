"""`serve`, and the demo's page: the HTTP service from its start to its stop."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from socket import socket

from pydantic import SecretStr

from enricher import app
from enricher.engine.cluster import Cluster, connect
from enricher.enrichment.tagging_config import TaggingConfig
from enricher.errors import EnricherError, OutageError
from enricher.settings import Settings
from enricher.subjects.encoders.choice import needed_folders
from enricher.text.models import resolve_languages
from enricher.web.access import Access
from enricher.web.app import application
from enricher.web.rewriter import Rewriter
from enricher.web.server import access_for, listen, serving, url_of

log = logging.getLogger(__name__)


def serve(
    settings: Settings, port: int | None, default: TaggingConfig, workers: int, edit: bool = False
) -> None:
    """Serves until interrupted. `default` shapes the extractions that name no index."""
    access = access_for(settings)
    default = replace(default, options=resolve_languages(default.options))
    needed_folders(default.options)  # A missing one fails now.
    with listen(access, settings.http_port if port is None else port) as listener:
        cluster = _connection(settings)
        rewriter = Rewriter(settings, cluster) if edit and cluster else None
        with serving(
            application(settings, access, cluster, default, workers, rewriter), listener
        ) as check:
            log.info("Serving the page and the API at %s", url_of(listener))
            while True:
                check()
                if rewriter:
                    rewriter.work()
                time.sleep(1)


def _connection(settings: Settings) -> Callable[[], Cluster] | None:
    """Returns a function that gives the cluster, or None if no cluster is set.

    The function tries to connect at each call until that has worked. Wrong settings fail now.
    """
    if not (settings.url or settings.cloud_id):
        log.info("No cluster is set, so this server only extracts. To search, give --url.")
        return None
    cluster = cache(lambda: connect(settings))
    try:
        cluster()
    except OutageError as error:
        log.warning("%s Starting without the cluster: searches work once it answers.", error)
    return cluster


@contextmanager
def demo_port(port: int | None) -> Iterator[tuple[Access, socket]]:
    """A listener on the port; with none named, on the usual one or else any that is free."""
    # Of the user's settings only the token applies: the others are for their real cluster.
    token = os.environ.get("ENRICHER_TOKEN")
    settings = Settings.model_construct(token=SecretStr(token) if token else None)
    access, usual = access_for(settings), None
    if port is None:
        with suppress(EnricherError):
            usual = listen(access, settings.http_port)
    with usual or listen(access, port or 0) as listener:
        yield access, listener


def serve_demo(demo: "app.demo.Demo", access: Access, listener: socket) -> None:
    rewriter = Rewriter(demo.settings, lambda: demo.cluster)
    # A text that names no index is tagged as `extract` would, with nothing that the demo learnt.
    default = replace(demo.profile, options=replace(demo.profile.options, learnt=None, counts=None))
    page = application(demo.settings, access, lambda: demo.cluster, default, 1, rewriter)
    with serving(page, listener) as check:
        log.info("Still tagging what you write to %s/%s.", demo.cluster.address, app.demo.INDEX)
        log.info("The page is at %s (Ctrl-C ends the demo).", url_of(listener))
        demo.keep_tagging(check, rewriter.work)
