"""A private single-node OpenSearch on loopback, for the demo, the tests and the benchmarks."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from enricher.errors import UsageError
from enricher.local.conda import install_server
from enricher.local.server import LOOPBACK, Server, free_port, guarded_folder
from enricher.local.unprivileged import public_temp_folder, publish, unprivileged_account

DEFAULT_VERSION = "3.5"
_PACKAGES = {
    "3.5": ("opensearch 3.5.*", "openjdk 25.*"),
    "2.19": ("opensearch 2.19.*", "openjdk 21.*"),
}
# These trade peak throughput for start-up time. Benchmarks pass their own.
QUICK_START = ("-Xms512m", "-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")

_LOGGING = """\
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = [%d{ISO8601}][%p][%c{1}] %m%n
rootLogger.level = warn
rootLogger.appenderRef.console.ref = console
"""


def install_opensearch(version: str = DEFAULT_VERSION) -> Path:
    """The conda prefix of OpenSearch and its JDK, downloaded unless it is in the cache."""
    if version not in _PACKAGES:
        raise UsageError(
            f"OpenSearch {version!r} cannot be installed. Use one of: {', '.join(_PACKAGES)}."
        )
    return install_server(f"opensearch-{version}", _PACKAGES[version])


@contextmanager
def private_node(
    version: str = DEFAULT_VERSION,
    *,
    settings: Mapping[str, object] | None = None,
    jvm_options: Sequence[str] = QUICK_START,
    confined: bool = True,
) -> Iterator[Server]:
    """A running node, removed with its data on exit. `settings` go into `opensearch.yml`.

    Snapshot repositories of type `fs` take any relative location. Unless `confined`, 3.x runs
    without the agent that checks its modules' every use of a file, at a third of its time.
    """
    prefix = install_opensearch(version)
    account = unprivileged_account()  # OpenSearch refuses to run as root.
    with guarded_folder("opensearch", public_temp_folder() if account else None) as guard:
        node_folder = guard.folder / "node"
        port = free_port()
        stated = {**_settings(node_folder, port), **(settings or {})}
        _configure(node_folder, stated)
        if account:
            prefix = publish(prefix, guard.folder / "programs")
            for path in (node_folder, *node_folder.rglob("*")):
                shutil.chown(path, *account)
            guard.folder.chmod(0o711)
        node = Server(
            name=f"OpenSearch {version}",
            url=f"http://{LOOPBACK}:{port}",
            guard=guard,
            command=_command(prefix, node_folder, jvm_options, confined),
            is_ready=lambda: is_ready(port, str(stated["cluster.name"])),
            # Java decodes file names by the locale.
            environment={"LC_ALL": "C.UTF-8", "MALLOC_ARENA_MAX": "4"},
            account=account,
        )
        node.start()
        yield node


def _settings(node_folder: Path, port: int) -> dict[str, object]:
    return {
        "cluster.name": node_folder.parent.name,
        "node.name": "private",
        "discovery.type": "single-node",
        "network.host": LOOPBACK,
        "http.port": port,
        "transport.port": 0,
        "path.data": str(node_folder / "data"),
        "path.logs": str(node_folder / "logs"),
        "path.repo": str(node_folder / "snapshots"),
        # A laptop's disk is often past the watermark, which would block every write.
        "cluster.routing.allocation.disk.threshold_enabled": False,
        # The serial collector lets garbage fill the heap, which this breaker takes for use.
        "indices.breaker.total.use_real_memory": False,
    }


def _configure(node_folder: Path, settings: Mapping[str, object]) -> None:
    node_folder.mkdir(mode=0o700)
    for name in ("config", "data", "logs", "snapshots", "tmp"):
        (node_folder / name).mkdir()
    lines = [f"{key}: {json.dumps(value)}\n" for key, value in settings.items()]
    (node_folder / "config/opensearch.yml").write_text("".join(lines))
    (node_folder / "config/log4j2.properties").write_text(_LOGGING)


def _command(
    prefix: Path, node_folder: Path, jvm_options: Sequence[str], confined: bool
) -> list[str]:
    # Not bin/opensearch: it starts five JVMs before the real one, and splits paths at spaces.
    home = prefix / "libexec/opensearch"
    (home / "plugins").mkdir(exist_ok=True)  # Required, and missing from the package.
    (home / "plugins").chmod(0o755)
    agent = home / "agent/opensearch-agent.jar"
    # 3.x confines modules with an agent, 2.x with Java's security manager.
    confinement = f"-javaagent:{agent}" if agent.exists() else "-Djava.security.manager=allow"
    if agent.exists() and not confined:
        confinement = f"-Xbootclasspath/a:{next(agent.parent.glob('*-bootstrap-*.jar'))}"
    return [
        str(prefix / "lib/jvm/bin/java"),
        *jvm_options,
        confinement,
        "-XX:-UsePerfData",  # It would leave a file in /tmp.
        "-XX:+ExitOnOutOfMemoryError",
        "-Djava.awt.headless=true",
        "-Dfile.encoding=UTF-8",
        "-Djna.nosys=true",
        "-Dio.netty.noUnsafe=true",
        "-Dio.netty.noKeySetOptimization=true",
        "-Dlog4j.shutdownHookEnabled=false",
        "-Dlog4j2.disable.jmx=true",
        f"-Djava.io.tmpdir={node_folder / 'tmp'}",
        f"-Dopensearch.path.home={home}",
        f"-Dopensearch.path.conf={node_folder / 'config'}",
        "-Dopensearch.distribution.type=tar",
        "-cp",
        str(home / "lib/*"),
        "org.opensearch.bootstrap.OpenSearch",
    ]


def is_ready(port: int, cluster: str) -> bool:
    """Whether our own node, and no other program on that port, has all its primaries."""
    try:
        with closing(HTTPConnection(LOOPBACK, port, timeout=10)) as connection:
            connection.request("GET", "/_cluster/health?wait_for_status=yellow&timeout=1s")
            response = connection.getresponse()
            return response.status == 200 and cluster.encode() in response.read()
    except (OSError, HTTPException):
        return False
