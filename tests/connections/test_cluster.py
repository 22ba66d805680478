"""Each way of reaching a cluster, through the client of the engine under test."""

import base64
import socket
from datetime import UTC, datetime
from urllib.parse import quote, urlsplit

import pytest

from enricher import process
from enricher.engine import documents, writes
from enricher.engine.cluster import connect
from enricher.engine.documents import Ref
from enricher.engine.errors import DeniedError, EngineError, Outcome, UnavailableError
from enricher.engine.mappings import read_mapping
from enricher.engine.shards import read_checkpoints
from enricher.errors import UsageError
from enricher.local.server import LOOPBACK, free_port
from enricher.settings import Settings
from tests.support.cluster import engine
from tests.support.gateway import Reply, demanding, denying, gateway, under_prefix

PASSWORD = "s3cret@:/?#%20 é;"
BASIC = "Basic " + base64.b64encode(f"tag@ger:{PASSWORD}".encode()).decode()
KEY = base64.b64encode(b"id:s3cret").decode()
NOWHERE = f"{LOOPBACK}:1"


def assert_works(site, gate, **settings):
    """A write and a read, both made by the engine's own client."""
    cluster = connect(Settings(**settings))
    index, ref, source = site.create(), Ref("a b/é+", None, 0), {"title": "Pompe à chaleur"}
    (result,) = writes.send(cluster, index, [writes.create(ref, source)])
    (found,) = documents.fetch(cluster, index, [ref], ["title"])
    assert (result.outcome, found.source) == (Outcome.WRITTEN, source)
    assert len(read_checkpoints(cluster, f"{index}*,{index}")) == 1
    assert cluster.product.lower() == engine()
    assert {call.client for call in gate.calls[-3:]} == {f"{engine()}-py"}
    assert "s3cret" not in repr(cluster)


def failure(kind, **settings):
    with pytest.raises(kind) as raised:
        connect(Settings(**settings))
    assert "s3cret" not in str(raised.value)
    return str(raised.value)


def test_basic_auth_in_the_url(site, front):
    gate = front(demanding(BASIC))
    url = gate.url.replace("://", f"://tag%40ger:{quote(PASSWORD, safe='')}@")
    assert_works(site, gate, url=url)


def test_basic_auth_in_the_settings(site, front):
    gate = front(demanding(BASIC))
    assert_works(site, gate, url=gate.url, username="tag@ger", password=PASSWORD)


@pytest.mark.parametrize("key", [KEY + "\n", "id:s3cret"])
def test_api_key(site, front, key):
    gate = front(demanding(f"ApiKey {KEY}"))
    assert_works(site, gate, url=gate.url, api_key=key)


def test_path_prefix(site, front):
    gate = front(under_prefix("/search/eu%20west"))
    assert_works(site, gate, url=gate.url + "/search/eu%20west/")
    assert "path prefix" in failure(EngineError, url=gate.url + "/search")


def test_cloud_id(site, front, ca):
    gate = front(demanding(f"ApiKey {KEY}"), tls=ca.server())
    # An id holds a domain and a deployment, which make up the host: here 127 and 0.0.1.
    encoded = base64.b64encode(f"0.0.1:{urlsplit(gate.url).port}$127$127".encode()).decode()
    assert_works(site, gate, cloud_id=f"ours:{encoded}", api_key=KEY, ca_file=ca.file)


def test_client_certificate(site, front, ca, other_ca):
    gate = front(tls=ca.server(mutual=True))
    trusting = {"url": gate.url, "ca_file": ca.file}
    own = {"client_cert": ca.client_cert, "client_key": ca.client_key}
    assert_works(site, gate, **trusting, **own)
    foreign = {"client_cert": other_ca.client_cert, "client_key": other_ca.client_key}
    assert "client certificate" in failure(UnavailableError, **trusting)
    assert "client certificate" in failure(UnavailableError, **trusting, **foreign)


def test_checking_the_certificate_can_be_turned_off(site, front, ca, recwarn):
    gate = front(tls=ca.server("elsewhere.test"))
    process.tune()
    assert_works(site, gate, url=gate.url, verify_tls=False)
    assert not [each for each in recwarn if "nsecure" in each.category.__name__]


def test_each_client_checks_the_certificate_itself(front, ca, other_ca):
    """The server changes after the greeting, which is always opensearch-py's."""

    def hanging_up(call, onward):
        reply = onward(call)
        return Reply(reply.status, reply.body, reply.headers | {"connection": "close"})

    served = ca.server()
    cluster = connect(Settings(url=front(hanging_up, tls=served).url, ca_file=ca.file))
    for impostor, why in [
        (other_ca.server(), "not trusted"),
        (ca.server("elsewhere.test"), "another host name"),
    ]:
        served.sni_callback = lambda tls, *_, context=impostor: setattr(tls, "context", context)
        with pytest.raises(UnavailableError, match=why):
            cluster.request("GET")


def test_certificates_are_checked_by_default(cluster_url, stack, ca, other_ca):
    def url(*name, **options):
        return stack.enter_context(gateway(cluster_url, tls=ca.server(*name, **options))).url

    expired = url(not_after=datetime(2020, 1, 1, tzinfo=UTC))
    assert "ENRICHER_CA_FILE" in failure(UnavailableError, url=url())
    assert "not trusted" in failure(UnavailableError, url=url(), ca_file=other_ca.file)
    assert "another host" in failure(UnavailableError, url=url("elsewhere.test"), ca_file=ca.file)
    assert "expired" in failure(UnavailableError, url=expired, ca_file=ca.file)
    assert "https://" in failure(UnavailableError, url=url().replace("https", "http"))


def test_a_user_without_cluster_privileges_gets_the_right_client(site, front):
    gate = front(denying("GET /"))
    assert_works(site, gate, url=gate.url)


def test_a_wrong_password_is_not_echoed(front):
    said = failure(DeniedError, url=front(demanding(BASIC)).url, api_key="s3cret")
    assert "ENRICHER_API_KEY" in said


def test_a_gateway_that_fails_later_is_an_outage(front):
    def broken(call, onward):
        down = Reply(502, b"<h1>Bad gateway</h1>", {"content-type": "text/html"})
        return down if call.parts else onward(call)

    with pytest.raises(UnavailableError, match="HTTP 502"):
        read_mapping(connect(Settings(url=front(broken).url)), "any")


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (Reply(200, b"<html>Kibana</html>"), "neither Elasticsearch nor OpenSearch"),
        (Reply(302, b"", {"location": "/login"}), "HTTP 302"),
        (Reply(200, b'{"version": {"number": "7.17.0"}}'), "Elasticsearch 7.17.0, which is too"),
        (Reply(403, b"Forbidden"), "did not let us in"),
    ],
)
def test_something_else_answers(cluster_url, reply, why):
    with gateway(cluster_url, lambda call, onward: reply) as gate:
        assert why in failure(EngineError, url=gate.url)


def test_nothing_fit_answers(cluster_url, monkeypatch):
    assert "refused" in failure(UnavailableError, url=f"http://u:s3cret@{LOOPBACK}:{free_port()}")
    with gateway(cluster_url) as plain:
        assert "not speak TLS" in failure(UnavailableError, url=plain.url.replace("http", "https"))
    with socket.create_server((LOOPBACK, 0)) as silent:
        url = f"http://{LOOPBACK}:{silent.getsockname()[1]}"
        assert "no answer in 0.1 s" in failure(UnavailableError, url=url, request_timeout=0.1)

    def unknown(*_):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert "host name is unknown" in failure(UnavailableError, url="http://localhost:1")


@pytest.mark.parametrize(
    "url",
    [
        NOWHERE,
        f"ftp://{NOWHERE}",
        "http://",
        "http://[::1",
        "http://local host:1",
        f"http://{LOOPBACK}:0",
        f"http://{LOOPBACK}:99999",
        f"http://{NOWHERE}?token=s3cret",
        f"http://user:s3cret/x@{NOWHERE}",
        f"http://{NOWHERE}/s3cret@{NOWHERE}",
        f"http://user:s3cret#@{NOWHERE}",
    ],
)
def test_a_malformed_url(url):
    assert "not of the form" in failure(UsageError, url=url)


def test_settings_that_cannot_work(ca, other_ca):
    url = f"https://{NOWHERE}"
    mismatched = {"client_cert": ca.client_cert, "client_key": other_ca.client_key}
    assert "--url" in failure(UsageError)
    assert "not a Cloud id" in failure(UsageError, cloud_id="ours:s3cret")
    assert "ENRICHER_USERNAME" in failure(UsageError, url=url, password="s3cret")
    assert "one way" in failure(UsageError, url=url, username="u", api_key="s3cret")
    assert "Copy it again" in failure(UsageError, url=url, api_key="s3cret\nmore")
    assert "no certificate" in failure(UsageError, url=url, ca_file=ca.client_key)
    assert "matching PEM pair" in failure(UsageError, url=url, **mismatched)
    assert "ENRICHER_CLIENT_CERT" in failure(UsageError, url=url, client_key=ca.client_key)
