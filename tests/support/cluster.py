"""Nodes of the engine under test. One serves a whole run, from the first test that asks."""

import os
import shutil
import socket
import socketserver
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from urllib.parse import urlsplit

from enricher.errors import EnricherError
from enricher.local.opensearch import DEFAULT_VERSION, QUICK_START, is_ready, private_node
from enricher.local.server import LOOPBACK, Server, free_port, guarded_folder
from enricher.local.unprivileged import public_temp_folder, unprivileged_account
from tests.support.elasticsearch import elasticsearch_node

# For a node that works long enough to gain from the optimising compiler.
THROUGHPUT = ("-Xms2g", "-Xmx2g", "-XX:+UseParallelGC")
_MEMORY = Path("/dev/shm")


def opensearch_version() -> str:
    return os.environ.get("ENRICHER_TEST_OPENSEARCH") or DEFAULT_VERSION


def elasticsearch_major() -> str | None:
    return os.environ.get("ENRICHER_TEST_ELASTICSEARCH") or None


def engine() -> str:
    return "elasticsearch" if elasticsearch_major() else "opensearch"


def own_node(
    settings: Mapping[str, object] | None = None,
    *,
    confined: bool = True,
    jvm_options: Sequence[str] = QUICK_START,
) -> AbstractContextManager[Server]:
    """A node of the engine and version under test, for a test that kills or reconfigures it."""

    def know_by_cluster_name(node: Server, config: Path) -> None:
        if settings and "cluster.name" in settings:
            node.is_ready = partial(is_ready, urlsplit(node.url).port, settings["cluster.name"])

    if major := elasticsearch_major():
        return elasticsearch_node(
            major, settings=settings, prepare=know_by_cluster_name, jvm_options=jvm_options
        )
    return private_node(
        opensearch_version(), settings=settings, confined=confined, jvm_options=jvm_options
    )


@contextmanager
def two_nodes() -> Iterator[tuple[Server, Server]]:
    """A cluster of "first", which is the master, and "second", which it can do without."""
    port = free_port()
    common = {
        "cluster.name": f"enricher-pair-{port}",
        "discovery.type": "multi-node" if elasticsearch_major() else "zen",
        "discovery.seed_hosts": [f"{LOOPBACK}:{port}"],
    }
    master = {"transport.port": port, "cluster.initial_master_nodes": ["first"]}
    with (
        own_node(common | {"node.name": "first", **master}) as first,
        own_node(common | {"node.name": "second", "node.roles": ["data"]}) as second,
    ):
        yield first, second


@contextmanager
def quick_data() -> Iterator[dict[str, object]]:
    """Settings for hundreds of short-lived indices, whose cost is nearly all in handling files."""
    roomy = _MEMORY.is_dir() and shutil.disk_usage(_MEMORY).free > 2**30
    with guarded_folder("data", _MEMORY if roomy else public_temp_folder()) as data:
        if account := unprivileged_account():
            shutil.chown(data.folder, *account)
        yield {"path.data": str(data.folder)}


@contextmanager
def shared_node() -> Iterator[Server]:
    with quick_data() as settings:
        if elasticsearch_major():
            # Its limit on clauses is the heap per search thread. This makes it the least, 1,024.
            settings["thread_pool.search.size"] = 64
        with own_node(settings, confined=False) as node:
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
