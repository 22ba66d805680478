"""One OpenSearch node for a whole test run, started when the first test asks for it."""

import os
import shutil
import socket
import socketserver
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from pathlib import Path

from enricher.errors import EnricherError
from enricher.local.opensearch import DEFAULT_VERSION, private_node
from enricher.local.server import LOOPBACK, Server, guarded_folder
from enricher.local.unprivileged import public_temp_folder, unprivileged_account
from tests.support.elasticsearch_face import as_elasticsearch
from tests.support.gateway import gateway

ENGINES = ("opensearch", "elasticsearch")
_MEMORY = Path("/dev/shm")


def opensearch_version() -> str:
    return os.environ.get("ENRICHER_TEST_OPENSEARCH") or DEFAULT_VERSION


def engine() -> str:
    named = os.environ.get("ENRICHER_TEST_ENGINE") or "opensearch"
    if named not in ENGINES:
        raise EnricherError(f"There is no ENGINE {named!r}. Use one of: {', '.join(ENGINES)}.")
    return named


@contextmanager
def as_engine_under_test(url: str) -> Iterator[str]:
    if engine() == "opensearch":
        yield url
    else:
        with gateway(url, as_elasticsearch, record=False) as front:
            yield front.url


def bare_node() -> AbstractContextManager[Server]:
    """OpenSearch as itself, whatever the engine under test."""
    return private_node(opensearch_version())


@contextmanager
def shared_node() -> Iterator[Server]:
    """A node for hundreds of short-lived indices, whose cost is nearly all in handling files."""
    roomy = _MEMORY.is_dir() and shutil.disk_usage(_MEMORY).free > 2**30
    with guarded_folder("data", _MEMORY if roomy else public_temp_folder()) as data:
        if account := unprivileged_account():
            shutil.chown(data.folder, *account)
        settings = {"path.data": str(data.folder)}
        with private_node(opensearch_version(), settings=settings, confined=False) as node:
            yield node


@contextmanager
def own_node() -> Iterator[Server]:
    """A node of the engine and version under test, for a test that kills or reconfigures it."""
    with bare_node() as node, as_engine_under_test(node.url) as node.url:
        yield node


@contextmanager
def lend_node() -> Iterator[int]:
    """A port that answers with a node's URL.

    pytest-xdist's controller runs this: it is the only process that outlives every test.
    """
    with ExitStack() as stack:

        @cache
        def url_or_error() -> str:
            try:
                return stack.enter_context(shared_node()).url
            except EnricherError as error:
                return str(error)

        class Answer(socketserver.BaseRequestHandler):
            def handle(self) -> None:
                self.request.sendall(url_or_error().encode())

        desk = stack.enter_context(socketserver.TCPServer((LOOPBACK, 0), Answer))
        threading.Thread(target=desk.serve_forever, daemon=True).start()
        try:
            yield desk.server_address[1]
        finally:
            desk.shutdown()


def borrow_node(port: int) -> str:
    with socket.create_connection((LOOPBACK, port)) as connection, connection.makefile() as answer:
        url = answer.read()
    if not url.startswith("http://"):
        raise RuntimeError(f"The shared node did not start: {url}")
    return url
