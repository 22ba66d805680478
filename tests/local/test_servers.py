import os
import signal
import stat
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import kombu
import psutil
import pytest
import redis

from enricher.errors import UsageError
from enricher.local.opensearch import private_node
from enricher.local.server import Server, ServerError, guarded_folder
from enricher.local.unprivileged import publish
from tests.support.cluster import elasticsearch_major, opensearch_version
from tests.support.product import alive, wait_until
from tests.support.servers import private_valkey

OWNER = """
import signal, sys
from tests.support.servers import private_valkey
signal.signal(signal.SIGINT, signal.default_int_handler)
with private_valkey() as server:
    print(server.pid, server.folder, flush=True)
    sys.stdin.read()
"""


@pytest.mark.server
@pytest.mark.parametrize("how", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_the_owner(how, pytestconfig):
    with subprocess.Popen(
        [sys.executable, "-c", OWNER],
        cwd=pytestconfig.rootpath,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as owner:
        pid, folder = owner.stdout.readline().strip().split(" ", 1)
        family = psutil.Process(owner.pid).children(recursive=True)
        assert int(pid) in [each.pid for each in family]
        assert Path(folder).is_dir()
        if how:
            os.killpg(owner.pid, how)
    wait_until(lambda: not Path(folder).exists(), "the folder to go")
    wait_until(lambda: not alive(family), "the processes to end")


@pytest.mark.server
def test_valkey_comes_back_empty_on_the_same_port():
    with private_valkey() as server:
        redis.Redis.from_url(server.url).set("key", "value")
        server.kill()
        assert server.pid is None
        server.start()
        assert redis.Redis.from_url(server.url).dbsize() == 0


def test_rabbitmq_carries_a_message_and_listens_on_loopback_alone(rabbitmq):
    with kombu.Connection(rabbitmq.url) as connection, connection.SimpleQueue("probe") as queue:
        queue.put({"n": 1})
        message = queue.get(timeout=60)
        message.ack()
    assert message.payload == {"n": 1}
    process = psutil.Process(rabbitmq.pid)
    listening = {
        each.laddr.ip
        for member in (process, *process.children())
        for each in member.net_connections()
        if each.status == psutil.CONN_LISTEN
    }
    assert listening <= {"127.0.0.1", "::1"}


@pytest.mark.server
@pytest.mark.parametrize(
    ("command", "cause"),
    [(["/bin/sh", "-c", "echo out of memory"], "out of memory"), (["/no/java"], "No such file")],
)
def test_a_server_that_cannot_start_says_why(command, cause):
    with guarded_folder("test") as guard, pytest.raises(ServerError, match=cause):
        Server("Server", "", guard, command, is_ready=lambda: False).start()
    assert not guard.folder.exists()


@pytest.mark.skipif(bool(os.environ.get("ENRICHER_TEST_URL")), reason="tests the private node")
def test_the_node_is_the_asked_version_on_loopback_and_takes_snapshots(cluster_url):
    with httpx.Client(base_url=cluster_url, timeout=60, trust_env=False) as client:
        (node,) = client.get("/_nodes/http,transport").json()["nodes"].values()
        repository = {"type": "fs", "settings": {"location": "probe"}}
        assert client.put("/_snapshot/probe", json=repository).json() == {"acknowledged": True}
        client.delete("/_snapshot/probe")
    assert node["version"].startswith(elasticsearch_major() or opensearch_version())
    bound = node["http"]["bound_address"] + node["transport"]["bound_address"]
    assert {urlsplit(f"//{address}").hostname for address in bound} == {"127.0.0.1"}


def test_an_unknown_version_lists_the_known_ones():
    with pytest.raises(UsageError, match=r"3\.5, 2\.19"), private_node("1.3"):
        pass


def test_publishing_a_private_install_leaves_its_modes_alone(tmp_path):
    def modes(prefix):
        return [stat.S_IMODE((prefix / name).stat().st_mode) for name in ("bin", "bin/java")]

    prefix = tmp_path / "private"
    (prefix / "bin").mkdir(mode=0o700, parents=True)
    (prefix / "bin/java").touch(mode=0o700)
    assert modes(publish(prefix, tmp_path / "public")) == [0o755, 0o555]
    assert modes(prefix) == [0o700, 0o700]
