"""SigV4, with made-up credentials and a gateway that works each signature out for itself."""

import hmac
import json
import re
import sys
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from urllib.parse import quote

import pytest

from enricher.engine.cluster import connect
from enricher.engine.errors import DeniedError, UnavailableError
from enricher.errors import UsageError
from enricher.settings import Settings
from tests.connections.test_cluster import NOWHERE, assert_works, failure
from tests.support.gateway import Reply, under_prefix

REGION = "eu-west-3"
SECRETS = {"FIRST": "s3cret-one", "SECOND": "s3cret-two"}
AUTHORIZATION = re.compile(
    r"AWS4-HMAC-SHA256 Credential=(\w+)/\S+, SignedHeaders=(\S+), Signature=(\w+)"
)


def signature(call, secret, names, service):
    moment = call.headers["x-amz-date"]
    scope = [moment[:8], REGION, service, "aws4_request"]
    query = sorted((quote(k, safe=""), quote(v, safe="")) for k, v in call.params.items())
    canonical = [
        call.method,
        quote(call.path),
        "&".join(map("=".join, query)),
        "".join(f"{name}:{call.headers[name]}\n" for name in names.split(";")),
        names,
        sha256(call.body).hexdigest(),
    ]
    digest = sha256("\n".join(canonical).encode()).hexdigest()
    key = f"AWS4{secret}".encode()
    for part in [*scope, "\n".join(["AWS4-HMAC-SHA256", moment, "/".join(scope), digest])]:
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()


def signed_by(secrets, service="es"):
    def layer(call, onward):
        if found := AUTHORIZATION.fullmatch(call.headers.get("authorization", "")):
            key_id, names, given = found.groups()
            if key_id in secrets and given == signature(call, secrets[key_id], names, service):
                return onward(call)
        return Reply(403, json.dumps({"message": f"Wrong signature: {call.headers}"}).encode())

    return layer


@pytest.fixture
def credentials(monkeypatch):
    def use(key_id):
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", key_id)
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRETS[key_id])
        monkeypatch.setenv("AWS_SESSION_TOKEN", "s3cret-token")

    use("FIRST")
    return use


def test_requests_are_signed(site, front, ca, credentials):
    gate = front(signed_by(SECRETS), under_prefix("/a%20b"), tls=ca.server())
    settings = {"url": gate.url + "/a%20b", "ca_file": ca.file}
    assert_works(site, gate, **settings, aws_region=REGION)
    assert "region" in failure(DeniedError, **settings, aws_region="us-east-1")


def test_serverless_has_its_own_service_name_and_no_root(site, front, credentials):
    def rootless(call, onward):
        return onward(call) if call.parts else Reply(404, b"")

    gate = front(signed_by(SECRETS, "aoss"), rootless)
    assert_works(site, gate, url=gate.url, aws_region=REGION, aws_service="aoss")


def test_expiring_credentials_are_renewed_on_an_open_connection(
    site, front, credentials, monkeypatch
):
    # With an expiry this near, botocore reads them again for each request, as it does a role's.
    soon = datetime.now(UTC) + timedelta(minutes=9)
    monkeypatch.setenv("AWS_CREDENTIAL_EXPIRATION", soon.isoformat())
    index, valid = site.create(), dict(SECRETS)
    cluster = connect(Settings(url=front(signed_by(valid)).url, aws_region=REGION))
    del valid["FIRST"]
    with pytest.raises(DeniedError):
        cluster.request("GET", index, "_mapping")
    credentials("SECOND")
    assert index in cluster.request("GET", index, "_mapping")
    monkeypatch.setenv("AWS_CREDENTIAL_EXPIRATION", "2020-01-01T00:00:00Z")
    with pytest.raises(UnavailableError, match="Cannot renew the AWS credentials"):
        cluster.request("GET", index, "_mapping")


def test_missing_pieces(monkeypatch):
    settings = {"url": f"https://{NOWHERE}", "aws_region": REGION}
    assert "no AWS credentials" in failure(UsageError, **settings)
    monkeypatch.setenv("AWS_PROFILE", "absent")
    assert "absent" in failure(UsageError, **settings)
    monkeypatch.setitem(sys.modules, "boto3", None)
    assert "`aws` extra" in failure(UsageError, **settings)
