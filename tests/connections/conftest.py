import os
import ssl
from contextlib import ExitStack

import pytest
import trustme

from enricher.local.server import LOOPBACK
from tests.support.gateway import gateway


@pytest.fixture(autouse=True)
def no_real_aws(monkeypatch):
    """Nothing here may find the developer's credentials, or ask a metadata service for some."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, os.devnull)


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def front(cluster_url, stack):
    """Opens a gateway with these layers before the engine."""
    return lambda *layers, tls=None: stack.enter_context(gateway(cluster_url, *layers, tls=tls))


class Authority:
    def __init__(self, folder):
        self._ca = trustme.CA()
        self.file, self.client_cert, self.client_key = (
            folder / name for name in ("ca.pem", "client.pem", "client.key")
        )
        self._ca.cert_pem.write_to_path(self.file)
        client = self._ca.issue_cert("enricher.test")
        client.cert_chain_pems[0].write_to_path(self.client_cert)
        client.private_key_pem.write_to_path(self.client_key)

    def server(self, name=LOOPBACK, mutual=False, **options):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._ca.issue_cert(name, **options).configure_cert(context)
        if mutual:
            self._ca.configure_trust(context)
            context.verify_mode = ssl.CERT_REQUIRED
        return context


@pytest.fixture(scope="session")
def ca(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("ca"))


@pytest.fixture(scope="session")
def other_ca(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("other-ca"))
