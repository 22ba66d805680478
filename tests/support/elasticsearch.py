"""A real single-node Elasticsearch: Elastic's minimal build, which has security but few modules."""

import json
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from enricher.errors import UsageError
from enricher.local.conda import install_server
from enricher.local.opensearch import QUICK_START, is_ready
from enricher.local.server import LOOPBACK, Server, free_port, guarded_folder
from enricher.local.unprivileged import public_temp_folder, publish, unprivileged_account
from tests.support.maven import unpacked

VERSIONS = {"9": "9.1.4", "8": "8.19.4"}


@contextmanager
def elasticsearch_node(
    major: str,
    *,
    settings: Mapping[str, object] | None = None,
    prepare: Callable[[Server, Path], None] = lambda node, config: None,
    jvm_options: Sequence[str] = QUICK_START,
) -> Iterator[Server]:
    """A running node, removed with its data on exit. `prepare` is called before it starts."""
    if major not in VERSIONS:
        raise UsageError(f"There is no ELASTICSEARCH={major}. Use one of: {', '.join(VERSIONS)}.")
    version = VERSIONS[major]
    group = "org.elasticsearch.distribution.integ-test-zip"
    (programs,) = unpacked(group, "elasticsearch", version).iterdir()
    java = install_server("openjdk-21", ["openjdk 21.*"])
    account = unprivileged_account()  # Elasticsearch refuses to run as root.
    with guarded_folder("elasticsearch", public_temp_folder()) as guard:
        home, own, port = (
            publish(programs, guard.folder / "home"),
            guard.folder / "node",
            free_port(),
        )
        java = publish(java, guard.folder / "java")
        for name in ("data", "logs", "snapshots", "tmp"):
            (own / name).mkdir(parents=True)
        config = shutil.copytree(programs / "config", own / "config")
        stated = _settings(own, port) | dict(settings or {})
        lines = [f"{key}: {json.dumps(value)}\n" for key, value in stated.items()]
        (config / "elasticsearch.yml").write_text("".join(lines))
        options = [*jvm_options, "-Xms1g", "-XX:-UsePerfData", f"-Djava.io.tmpdir={own / 'tmp'}"]
        (config / "jvm.options").write_text("\n".join(options))
        node = Server(
            name=f"Elasticsearch {version}",
            url=f"http://{LOOPBACK}:{port}",
            guard=guard,
            command=["bash", str(home / "bin/elasticsearch")],
            is_ready=lambda: is_ready(port, guard.folder.name),
            environment={
                "LC_ALL": "C.UTF-8",
                "ES_JAVA_HOME": str(java / "lib/jvm"),
                "ES_PATH_CONF": str(config),
                "ES_TMPDIR": str(own / "tmp"),
            },
            account=account,
        )
        prepare(node, config)
        if account:
            for path in (own, *own.rglob("*")):
                shutil.chown(path, *account)
            guard.folder.chmod(0o711)
        node.start()
        yield node


def _settings(own: Path, port: int) -> dict[str, object]:
    return {
        "cluster.name": own.parent.name,
        "discovery.type": "single-node",
        "network.host": LOOPBACK,
        "http.port": port,
        "transport.port": 0,
        "path.data": str(own / "data"),
        "path.logs": str(own / "logs"),
        "path.repo": str(own / "snapshots"),
        "cluster.routing.allocation.disk.threshold_enabled": False,
        "indices.breaker.total.use_real_memory": False,
        "xpack.security.enabled": False,
    }
