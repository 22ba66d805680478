"""A real OpenSearch node with the ML Commons plugin, whose processors call our service."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from enricher.local import opensearch
from enricher.local.server import LOOPBACK, Server, free_port, guarded_folder
from enricher.local.unprivileged import public_temp_folder, unprivileged_account
from tests.support.maven import OPENSEARCH, opensearch_for_plugins, with_plugins

ML_PLUGINS = ("opensearch-job-scheduler", "opensearch-ml-plugin")
# Its breakers would refuse to deploy a model on a machine whose memory or disk is nearly full.
NO_BREAKERS = {
    "plugins.ml_commons.native_memory_threshold": 100,
    "plugins.ml_commons.jvm_heap_memory_threshold": 100,
    "plugins.ml_commons.disk_free_space_threshold": "1b",
}


@contextmanager
def ml_node(
    jvm_options: Sequence[str] = opensearch.QUICK_START,
) -> Iterator[Server]:
    """A running node, removed with its data on exit."""
    programs = opensearch_for_plugins()
    with guarded_folder("opensearch", public_temp_folder()) as guard:
        own, port = guard.folder / "node", free_port()
        prefix = with_plugins(programs, guard.folder, ML_PLUGINS)
        opensearch._configure(own, opensearch._settings(own, port) | NO_BREAKERS)
        if account := unprivileged_account():
            for path in (own, *own.rglob("*")):
                shutil.chown(path, *account)
            guard.folder.chmod(0o711)
        node = Server(
            name=f"OpenSearch {OPENSEARCH} with ML Commons",
            url=f"http://{LOOPBACK}:{port}",
            guard=guard,
            command=opensearch._command(prefix, own, jvm_options, confined=True),
            is_ready=lambda: opensearch.is_ready(port, guard.folder.name),
            environment={"LC_ALL": "C.UTF-8"},
            account=account,
        )
        node.start()
        yield node
