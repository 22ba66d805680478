"""Turns the connection settings into what either client needs."""

import base64
import ssl
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

import certifi

from enricher.errors import UsageError
from enricher.settings import Settings


@dataclass(frozen=True)
class Endpoint:
    """`url` holds no credentials, so it can be printed."""

    url: str
    tls: ssl.SSLContext | None
    headers: dict[str, str] = field(repr=False)


def endpoint(settings: Settings) -> Endpoint:
    try:
        parts = urlsplit(_given_url(settings))
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        # An "@" past the host is a password whose "/", "?" or "#" was not escaped.
        valid = parts.scheme in ("http", "https") and "@" not in "".join(parts[2:])
    except UsageError:
        raise
    except (ValueError, KeyError):
        valid = False
    if not valid or not parts.hostname:
        raise UsageError(
            "The cluster's URL is not of the form http(s)://host:port/prefix. Correct it, and put "
            "a password with special characters in ENRICHER_PASSWORD instead."
        )
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    username = settings.username or unquote(parts.username or "")
    password = (
        settings.password.get_secret_value() if settings.password else unquote(parts.password or "")
    )
    return Endpoint(
        url=f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}",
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
        address = parse_cloud_id(settings.cloud_id).es_address
    except ValueError:
        address = None
    if address is None:
        raise UsageError(
            "ENRICHER_CLOUD_ID is not a Cloud id. Copy it again from the deployment's page."
        )
    return f"https://{address[0]}:{address[1]}"


def _authorization(settings: Settings, username: str, password: str) -> dict[str, str]:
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
    if settings.client_cert:
        try:
            context.load_cert_chain(settings.client_cert, settings.client_key, password="")
        except OSError:
            raise UsageError(
                f"Cannot use the client certificate {settings.client_cert}. ENRICHER_CLIENT_CERT "
                "and ENRICHER_CLIENT_KEY must be a matching PEM pair, the key not encrypted."
            ) from None
    return context
