"""Who may ask: the token, and without one, only this machine's own programs and our own page."""

import hmac
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from enricher.web.errors import RefusedError

# These tell nothing of the indices: probes have no token, and the page has to ask for one.
_OPEN = ("/", "/healthz", "/readyz", "/openapi.json")
_OPEN_FOLDER = "/static/"


@dataclass(frozen=True)
class Access:
    """Who may call the service. `host` is the name that it was told to listen on."""

    host: str
    token: str | None = field(repr=False)

    def check(self, method: str, path: str, headers: Headers) -> None:
        if self.token is None:
            self._check_host(headers.get("host", "localhost"))
            if not _is_open(path):
                _check_site(method, headers)
        elif not _is_open(path):
            _check_token(self.token, headers.get("authorization", ""))

    def _check_host(self, stated: str) -> None:
        """Refuses a foreign host name, which any site can point at 127.0.0.1."""
        name = ""
        with suppress(ValueError):
            name = (urlsplit(f"//{stated}").hostname or "") if "@" not in stated else ""
        if not (name in ("localhost", self.host.lower()) or is_loopback(name)):
            raise RefusedError(
                403,
                "foreign_host",
                "Without a token, only requests addressed to localhost are answered. "
                "Use that name, or set ENRICHER_TOKEN on the server.",
            )


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False


def _is_open(path: str) -> bool:
    return path in _OPEN or path.startswith(_OPEN_FOLDER)


def _check_site(method: str, headers: Headers) -> None:
    origin = headers.get("origin")
    foreign = origin is not None and origin.partition("://")[2] != headers.get("host")
    # A link that someone follows shows its answer only to them.
    followed = method == "GET" and headers.get("sec-fetch-dest") == "document"
    if foreign or (headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed):
        raise RefusedError(
            403,
            "cross_site",
            "Requests from another site's pages are refused. Call the API from your own server.",
        )


def _check_token(token: str, authorization: str) -> None:
    scheme, _, given = authorization.partition(" ")
    if scheme.lower() != "bearer" or not given.strip():
        raise RefusedError(
            401, "no_token", "This server needs its token. Send Authorization: Bearer TOKEN."
        )
    # Digests, so that the time taken does not give the token's length away either.
    digests = [sha256(each.encode()).digest() for each in (token, given.strip())]
    if not hmac.compare_digest(*digests):
        raise RefusedError(
            401, "wrong_token", "The token is wrong. Send the server's ENRICHER_TOKEN."
        )
