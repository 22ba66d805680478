"""Turns the connection settings into what either client needs."""

import base64
import re
import ssl
from collections.abc import Container
from dataclasses import dataclass, field
from urllib.parse import SplitResult, quote, unquote, urlsplit

import certifi

from enricher.errors import UsageError
from enricher.settings import Settings

_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[\w.-]+|[\da-f.]*:[\da-f:.]+")


@dataclass(frozen=True)
class Endpoint:
    """A cluster's address, TLS and headers. `url` holds no credentials, so it can be printed."""

    url: str
    tls: ssl.SSLContext | None
    headers: dict[str, str] = field(repr=False)


def split_url(url: str, schemes: Container[str]) -> SplitResult | None:
    """The parts of scheme://[user:password@]host[:port][/path]; None for anything else."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        port = parts.port
    except ValueError:
        return None
    # An "@" past the host is a password whose "/" was not escaped.
    sound = _HOST.fullmatch(host) and port != 0 and not re.search(r"[@;\s]", parts.path)
    plain = parts.scheme in schemes and not (parts.query or parts.fragment)
    return parts if sound and plain else None


def endpoint(settings: Settings) -> Endpoint:
    parts = split_url(_given_url(settings), _PORTS)
    if parts is None:
        raise UsageError(
            "The cluster's URL is not of the form http(s)://host:port/prefix. Correct it, and put "
            "a password with special characters in ENRICHER_PASSWORD instead."
        )
    host = f"[{parts.hostname}]" if ":" in str(parts.hostname) else parts.hostname
    port = parts.port or _PORTS[parts.scheme]
    username = settings.username or unquote(parts.username or "")
    password = (
        settings.password.get_secret_value() if settings.password else unquote(parts.password or "")
    )
    return Endpoint(
        url=f"{parts.scheme}://{host}:{port}{quote(parts.path.rstrip('/'), safe='/%')}",
        tls=_tls(settings) if parts.scheme == "https" else None,
        headers=_authorization(settings, username, password),
    )


def _given_url(settings: Settings) -> str:
    if settings.url:
        return settings.url.get_secret_value().strip()
    if not settings.cloud_id:
        raise UsageError(
            "No cluster is named. Pass --url http://localhost:9200, or set ENRICHER_URL."
        )
    from elastic_transport.client_utils import parse_cloud_id

    try:
        address = parse_cloud_id(settings.cloud_id.strip()).es_address
    except ValueError:
        address = None
    if address is None:
        raise UsageError(
            "ENRICHER_CLOUD_ID is not a Cloud id. Copy it again from the deployment's page."
        )
    return f"https://{address[0]}:{address[1]}"


def _authorization(settings: Settings, username: str, password: str) -> dict[str, str]:
    ways = {
        "a user name": username,
        "ENRICHER_API_KEY": settings.api_key,
        "ENRICHER_AWS_REGION": settings.aws_region,
    }
    if len(given := [way for way, value in ways.items() if value]) > 1:
        raise UsageError(f"Both {given[0]} and {given[1]} are set. Keep one way of signing in.")
    if settings.api_key:
        key = settings.api_key.get_secret_value().strip()
        if not (key.isascii() and key.isprintable()):
            raise UsageError("ENRICHER_API_KEY holds a character that no key has. Copy it again.")
        return {"authorization": f"ApiKey {_encoded(key) if ':' in key else key}"}
    if password and not username:
        raise UsageError("A password is set, but no user. Set ENRICHER_USERNAME.")
    return {"authorization": f"Basic {_encoded(f'{username}:{password}')}"} if username else {}


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _tls(settings: Settings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
    except OSError:
        raise UsageError(
            f"{settings.ca_file} holds no certificate. Point ENRICHER_CA_FILE at a PEM file."
        ) from None
    if not settings.ca_file:
        context.load_verify_locations(certifi.where())
    # Python 3.13 turns this on, and it rejects the CA that Elasticsearch generates for itself.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if not settings.verify_tls:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    if settings.client_key and not settings.client_cert:
        raise UsageError("ENRICHER_CLIENT_KEY is set alone. Set ENRICHER_CLIENT_CERT too.")
    if settings.client_cert:
        try:
            context.load_cert_chain(settings.client_cert, settings.client_key, password="")
        except OSError:
            raise UsageError(
                f"Cannot use the client certificate {settings.client_cert}. ENRICHER_CLIENT_CERT "
                "and ENRICHER_CLIENT_KEY must be a matching PEM pair, the key not encrypted."
            ) from None
    return context
