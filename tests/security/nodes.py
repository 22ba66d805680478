"""Real nodes with real security and TLS."""

import base64
import hashlib
import json
import secrets
import shutil
import ssl
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import httpx
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import serialization

from enricher.local import opensearch
from enricher.local.server import LOOPBACK, Server, free_port, guarded_folder
from enricher.local.unprivileged import public_temp_folder, publish, unprivileged_account
from enricher.types import Json
from tests.support.cluster import elasticsearch_major, quick_data
from tests.support.elasticsearch import VERSIONS, elasticsearch_node
from tests.support.maven import OPENSEARCH, opensearch_for_plugins, with_plugins
from tests.support.ml_commons import ML_PLUGINS, NO_BREAKERS
from tests.support.product import PATIENCE

ENGINES = ("elasticsearch", "opensearch")
LARGEST_REQUEST = 2**20

_SECURITY_API = {
    "elasticsearch": ("/_security/role", "/_security/user", "roles"),
    "opensearch": (
        "/_plugins/_security/api/roles",
        "/_plugins/_security/api/internalusers",
        "opendistro_security_roles",
    ),
}
_BASIC_SIGN_IN = """\
config:
  dynamic:
    authc:
      basic:
        http_enabled: true
        order: 0
        http_authenticator: {type: basic, challenge: true}
        authentication_backend: {type: intern}
"""
_SECURITY_FILES = {
    "action_groups": "actiongroups",
    "config": "config",
    "internal_users": "internalusers",
    "nodes_dn": "nodesdn",
    "roles": "roles",
    "roles_mapping": "rolesmapping",
    "tenants": "tenants",
}


@dataclass(frozen=True)
class Node:
    """A secured node. `keys` holds its certificates, and `password` is every user's."""

    engine: str
    url: str
    keys: Path
    password: str
    _made: dict[str, str] = field(default_factory=dict)

    @property
    def ca_file(self) -> Path:
        return self.keys / "ca.pem"

    def as_administrator(self) -> httpx.Client:
        tls = ssl.create_default_context(cafile=self.ca_file)
        if self.engine == "opensearch":
            tls.load_cert_chain(self.keys / "admin.pem", self.keys / "admin.key")
        auth = ("admin", self.password) if self.engine == "elasticsearch" else None
        return httpx.Client(base_url=self.url, verify=tls, auth=auth, timeout=PATIENCE)

    def user_with(self, roles: Sequence[Json]) -> str:
        """The name of a user who holds these roles and no other."""
        role_path, user_path, member = _SECURITY_API[self.engine]
        held = [self._make(role_path, role) for role in roles]
        return self._make(user_path, {"password": self.password, member: held})

    def _make(self, path: str, body: Json) -> str:
        """Makes each role or user once, as that reloads the node's security."""
        if (key := json.dumps(body)) not in self._made:
            with self.as_administrator() as http:
                answer = http.put(f"{path}/{(name := uuid4().hex)}", json=body)
            assert answer.is_success, answer.text
            self._made[key] = name
        return self._made[key]

    def answers(self, path: str) -> bool:
        try:
            with self.as_administrator() as http:
                return http.get(path).is_success
        except httpx.TransportError:
            return False


@contextmanager
def secured_node(engine: str, ml_commons: bool = False) -> Iterator[Node]:
    with tempfile.TemporaryDirectory() as name, quick_data() as data:
        keys, ca = Path(name), trustme.CA()
        ca.cert_pem.write_to_path(keys / "ca.pem")
        for holder in ("node", "admin"):
            issued = ca.issue_cert(LOOPBACK, common_name=holder)
            issued.cert_chain_pems[0].write_to_path(keys / f"{holder}.pem")
            (keys / f"{holder}.key").write_bytes(_pkcs8(issued.private_key_pem.bytes()))
        common = data | {"http.max_content_length": f"{LARGEST_REQUEST}b"}
        if engine == "elasticsearch":
            starting = _elasticsearch(keys, common)
        elif ml_commons:
            starting = _opensearch(keys, common | NO_BREAKERS, ML_PLUGINS)
        else:
            starting = _opensearch(keys, common)
        with starting as node:
            yield node


def _pkcs8(key: bytes) -> bytes:
    return serialization.load_pem_private_key(key, None).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


@contextmanager
def _elasticsearch(keys: Path, common: Json) -> Iterator[Node]:
    password = secrets.token_hex()

    def node_of(server: Server) -> Node:
        return Node("elasticsearch", server.url.replace("http:", "https:"), keys, password)

    def prepare(server: Server, config: Path) -> None:
        shutil.copytree(keys, config / "keys")
        salt = secrets.token_bytes(32)
        hashed = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, 1000, 32)
        stored = b"$".join([b"{PBKDF2}1000", base64.b64encode(salt), base64.b64encode(hashed)])
        (config / "users").write_bytes(b"admin:" + stored)
        (config / "users_roles").write_text("superuser:admin")
        _add_email_analysis(server, VERSIONS[major])
        server.is_ready = lambda: node_of(server).answers("/_license")

    settings = common | {
        "xpack.license.self_generated.type": "trial",  # for field- and document-level security
        "xpack.security.enabled": True,
        "xpack.security.authc.password_hashing.algorithm": "bcrypt4",
        "xpack.security.http.ssl.enabled": True,
        "xpack.security.http.ssl.certificate": "keys/node.pem",
        "xpack.security.http.ssl.key": "keys/node.key",
    }
    major = elasticsearch_major() or "9"
    with elasticsearch_node(major, settings=settings, prepare=prepare) as server:
        yield node_of(server)


def _add_email_analysis(server: Server, version: str) -> None:
    home, javac = server.folder / "home", Path(server.environment["ES_JAVA_HOME"], "bin/javac")
    source, built = Path(__file__).with_name("EmailAnalysis.java"), server.folder / "built"
    subprocess.run([javac, "-proc:none", "-cp", home / "lib/*", "-d", built, source], check=True)
    plugin = server.folder / "plugin"
    Path(shutil.make_archive(str(plugin / "email"), "zip", built)).rename(plugin / "email.jar")
    (plugin / "plugin-descriptor.properties").write_text(
        "name=email\ndescription=email\nversion=1\nclassname=EmailAnalysis\njava.version=21\n"
        f"elasticsearch.version={version}\n"
    )
    publish(plugin, home / "plugins/email")


@contextmanager
def _opensearch(keys: Path, common: Json, plugins: Sequence[str] = ()) -> Iterator[Node]:
    programs = opensearch_for_plugins()
    admin = x509.load_pem_x509_certificate((keys / "admin.pem").read_bytes())
    security = {
        "allow_default_init_securityindex": True,
        "authcz.admin_dn": [admin.subject.rfc4514_string()],
        "password.hashing.bcrypt.rounds": 4,
        "ssl.http.enabled": True,
    }
    for layer in ("http", "transport"):
        security[f"ssl.{layer}.pemcert_filepath"] = "keys/node.pem"
        security[f"ssl.{layer}.pemkey_filepath"] = "keys/node.key"
        security[f"ssl.{layer}.pemtrustedcas_filepath"] = "keys/ca.pem"
    with guarded_folder("opensearch", public_temp_folder()) as guard:
        own, port = guard.folder / "node", free_port()
        prefix = with_plugins(programs, guard.folder, ["opensearch-security", *plugins])
        settings = {f"plugins.security.{name}": value for name, value in security.items()}
        opensearch._configure(own, opensearch._settings(own, port) | common | settings)
        shutil.copytree(keys, own / "config/keys")
        (own / "config/opensearch-security").mkdir()
        for file, kind in _SECURITY_FILES.items():
            (own / f"config/opensearch-security/{file}.yml").write_text(
                f"_meta: {{type: {kind}, config_version: 2}}\n"
                + (_BASIC_SIGN_IN if kind == "config" else "")
            )
        if account := unprivileged_account():
            for path in (own, *own.rglob("*")):
                shutil.chown(path, *account)
            guard.folder.chmod(0o711)
        node = Node("opensearch", f"https://{LOOPBACK}:{port}", keys, secrets.token_hex())
        Server(
            name=f"OpenSearch {OPENSEARCH} with security",
            url=node.url,
            guard=guard,
            command=opensearch._command(prefix, own, opensearch.QUICK_START, confined=True),
            is_ready=lambda: node.answers("/_plugins/_security/health"),
            environment={"LC_ALL": "C.UTF-8"},
            account=account,
        ).start()
        yield node
