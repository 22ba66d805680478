"""A wrong URL, password, certificate, index or broker: one line from each command."""

import pytest

from enricher.local.server import LOOPBACK, free_port
from tests.support.gateway import demanding, gateway

# The commands share their way of connecting, so each meets one mistake and not all five.
CASES = [
    ("init", "malformed"),
    ("init", "certificate"),
    ("run", "password"),
    ("watch", "index"),
    ("watch", "broker"),
    ("worker", "url"),
    ("backfill", "index"),
    ("status", "password"),
]


@pytest.mark.parametrize(("command", "mistake"), CASES)
def test_one_clear_line(site, stack, ca, valkey, command, mistake):
    def through(*layers, tls=None):
        url = stack.enter_context(gateway(site.url, *layers, tls=tls)).url
        return {"ENRICHER_URL": url.replace("://", "://user:s3cret@")}

    nowhere = f"user:s3cret@{LOOPBACK}:{free_port()}"
    environment, code, why = {
        "malformed": ({"ENRICHER_URL": nowhere}, 2, "not of the form"),
        "url": ({"ENRICHER_URL": f"http://{nowhere}"}, 1, "connection was refused"),
        "password": (through(demanding("Basic other")), 1, "did not accept the credentials"),
        "certificate": (through(tls=ca.server()), 1, "not trusted"),
        "index": ({}, 1, "No open index"),
        "broker": ({"ENRICHER_BROKER": f"redis://{nowhere}"}, 1, "Cannot use the broker"),
    }[mistake]
    index = site.name("absent") if mistake == "index" else site.create()
    site.environment["ENRICHER_BROKER"] = valkey.url
    done = site.enricher(command, *[index] * (command != "worker"), code=code, **environment)
    (line,) = (done.stdout + done.stderr).splitlines()
    assert line.startswith("error: ") and why in line and "s3cret" not in line
