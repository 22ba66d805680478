"""Valkey and RabbitMQ, for real."""

import json
from contextlib import closing
from urllib.parse import quote, urlsplit

import pytest
import redis

from enricher.broker.queue import CeleryQueue
from enricher.engine.documents import Ref
from enricher.enrichment.output_fields import Redo
from enricher.errors import OutageError, UsageError
from enricher.local.server import LOOPBACK, free_port
from enricher.pipeline.batch import Batch
from enricher.settings import Settings
from tests.connections.services import ENGLISH, articles, json_log, metric, probe
from tests.support.gateway import gateway
from tests.support.product import wait_until
from tests.support.tls_tunnel import tls_tunnel

BATCH = Batch("docs", "id", "digest", "docs", "uuid", (Ref("1", None, 0),), Redo())


@pytest.fixture(params=["valkey", "rabbitmq"])
def broker(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def over_tls(broker, stack):
    def url(tls):
        port = urlsplit(broker.url).port
        tunnel = stack.enter_context(tls_tunnel(port, tls))
        return broker.url.replace("://", "s://").replace(f":{port}/", f":{tunnel}/")

    return url


def assert_carries(site, **settings):
    with closing(CeleryQueue(Settings(queue=site.prefix, **settings))) as queue:
        before = queue.depth("live")
        queue.send(BATCH, "live")
        wait_until(lambda: queue.depth("live") == before + 1, "the batch")
        assert queue.depth("backlog") == 0


def failure(kind=OutageError, **settings):
    with pytest.raises(kind) as raised:
        CeleryQueue(Settings(**settings)).check()
    assert "s3cret" not in str(raised.value)
    return str(raised.value)


def test_tls_is_checked_unless_turned_off(site, over_tls, ca, other_ca):
    url, misnamed = over_tls(ca.server()), over_tls(ca.server("elsewhere.test"))
    assert_carries(site, broker=url, broker_ca_file=ca.file)
    assert "ENRICHER_BROKER_CA_FILE" in failure(broker=url)
    assert "not trusted" in failure(broker=url, broker_ca_file=other_ca.file)
    assert "another host name" in failure(broker=misnamed, broker_ca_file=ca.file)
    assert "no certificate" in failure(UsageError, broker=url, broker_ca_file=ca.client_key)
    assert_carries(site, broker=misnamed, broker_verify_tls=False)
    local = over_tls(ca.server("localhost")).replace(LOOPBACK, "localhost")
    assert_carries(site, broker=local, broker_ca_file=ca.file)


def test_the_valkey_scheme_and_a_password_with_special_characters(site, valkey):
    password = "s3cret;@:/#"
    with redis.Redis.from_url(valkey.url) as admin:
        admin.execute_command("ACL", "SETUSER", site.prefix, "on", f">{password}", "~*", "+@all")
    login = f"{site.prefix}:{quote(password, safe=';@:')}"
    assert_carries(site, broker=valkey.url.replace("redis://", f"valkey://{login}@"))


def test_a_wrong_login_port_or_path(broker):
    parts = urlsplit(broker.url)
    wrong = f"{parts.scheme}://guest:s3cret@{LOOPBACK}"
    assert "did not accept the credentials" in failure(broker=f"{wrong}:{parts.port}")
    assert "connection was refused" in failure(broker=f"{wrong}:{free_port()}")
    assert "and path" in failure(broker=f"{parts.scheme}://{parts.netloc}/99")


@pytest.mark.parametrize("scheme", ["redis", "rediss", "amqps"])
def test_a_web_server_in_place_of_the_broker(cluster_url, scheme):
    with gateway(cluster_url) as gate:
        assert "scheme" in failure(broker=gate.url.replace("http", scheme))


@pytest.mark.parametrize(
    "url",
    [
        f"{LOOPBACK}:1",
        f"kafka://{LOOPBACK}:1",
        f"redis://{LOOPBACK}:1/queue",
        f"redis://{LOOPBACK}:1/0?password=s3cret",
        f"rediss://{LOOPBACK}:1/0?ssl_cert_reqs=none",
        f"amqp://user:s3cret/x@{LOOPBACK}:1",
    ],
)
def test_a_malformed_url(url):
    assert "not of the form" in failure(UsageError, broker=url)


def test_an_idle_sender_owes_rabbitmq_no_heartbeat(rabbitmq):
    with closing(CeleryQueue(Settings(broker=rabbitmq.url))) as queue:
        queue.check()
        negotiated = queue._connection.connection
        assert negotiated.server_heartbeat and not negotiated.heartbeat


@pytest.mark.long
def test_watch_and_worker_ride_out_a_restart(site, broker, over_tls, ca, stack):
    """Also their metrics, health checks and JSON logs, and that no secret is in sight."""
    index = site.create()
    site.put(index, articles(range(5)))
    site.environment |= {
        "ENRICHER_BROKER": over_tls(ca.server()),
        "ENRICHER_BROKER_CA_FILE": str(ca.file),
        "ENRICHER_LOG_FORMAT": "json",
        "ENRICHER_RESEND_AFTER": "2",
    }
    url = site.url if "@" in site.url else site.url.replace("://", "://user:s3cret@")
    watch_port, worker_port = free_port(), free_port()
    watcher = stack.enter_context(
        site.service("watch", index, *ENGLISH, "--metrics-port", watch_port, ENRICHER_URL=url)
    )
    watcher.wait_for("Watching")
    worker = stack.enter_context(
        site.service("worker", "--url", url, "--workers", 1, "--metrics-port", worker_port)
    )
    site.tagged(index, 5)
    wait_until(lambda: probe(watch_port, "/readyz") == probe(worker_port, "/readyz") == 200)
    idle = stack.enter_context(closing(CeleryQueue(Settings(broker=broker.url))))
    idle.check()

    broker.kill()
    try:
        site.put(index, articles(range(5, 10)))
        wait_until(lambda: probe(watch_port, "/readyz") == probe(worker_port, "/readyz") == 503)
        assert probe(watch_port, "/healthz") == probe(worker_port, "/healthz") == 200
    finally:
        broker.start()
    idle.check()  # Its dead connection is replaced without a word.
    assert all("heat pump" in each["keyphrases"] for each in site.tagged(index, 10).values())
    wait_until(lambda: probe(watch_port, "/readyz") == probe(worker_port, "/readyz") == 200)

    status = site.enricher("status", "--json", ENRICHER_URL=url).stdout
    ((name, processes),) = json.loads(status)["queue"]["workers"].items()
    assert name.startswith(f"enricher-{worker.process.pid}@") and processes == 1
    assert metric(watch_port, "enricher_queued_documents_total") == 10
    assert metric(watch_port, "enricher_errors_total") >= 1
    assert metric(worker_port, "enricher_writes_total", outcome="written") == 10
    arguments = [each.cmdline() for each in worker.family()]
    assert any("Cannot use the broker" in line["message"] for line in json_log(watcher))
    assert any(line["level"] != "info" for line in json_log(worker))
    assert (watcher.stop(), worker.stop()) == (0, 0)
    seen = repr([arguments, status, watcher.log, worker.log])
    assert "s3cret" not in seen and ":guest" not in seen
