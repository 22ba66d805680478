"""Who may ask: the token, and without one, only this machine's own programs and our own page."""

import hmac
import re
from base64 import urlsafe_b64decode
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from enricher.access_tokens import token_for
from enricher.web.errors import RefusedError

# These tell nothing of the indices: probes have no token, and the page has to ask for one.
_OPEN = ("/", "/healthz", "/readyz", "/openapi.json")
_OPEN_FOLDER = "/static/"
# Besides its own index's routes, a name's token opens these, which keep to that name themselves.
_FOR_ANY_TOKEN = ("/v1/extract", "/v1/explain", "/v1/methods", "/v1/indices", "/v1/status")
_INDEX_IN_PATH = re.compile("/v1/indices/([^/]+)")


@dataclass(frozen=True)
class Access:
    """Who may call the service. `host` is the name that it was told to listen on."""

    host: str
    token: str | None = field(repr=False)

    def check(self, method: str, path: str, headers: Headers) -> str | None:
        """Returns the one name that the caller's token is for; None if it may use any."""
        if self.token is None:
            self._check_host(headers.get("host", "localhost"))
            if not _is_open(path):
                _check_site(method, headers)
            return None
        if _is_open(path):
            return None
        granted = _granted(self.token, headers.get("authorization", ""))
        if granted and path not in _FOR_ANY_TOKEN:
            named = _INDEX_IN_PATH.match(path)
            check_granted(granted, named[1] if named else None)
        return granted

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
    """Refuses a request that another site's page made."""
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


def check_granted(granted: str | None, name: str | None) -> None:
    """Refuses a caller whose token is for one name, unless that is the name it asks for."""
    if granted and name != granted:
        raise RefusedError(
            403, "limited_token", f"This token is only for {granted!r}. Use that name's routes."
        )


def _granted(secret: str, authorization: str) -> str | None:
    """Returns the name that a bearer token is for, or None for the server's own token."""
    scheme, _, given = authorization.partition(" ")
    if scheme.lower() != "bearer" or not (given := given.strip()):
        raise RefusedError(
            401, "no_token", "This server needs its token. Send Authorization: Bearer TOKEN."
        )
    if _are_equal(given, secret):
        return None
    with suppress(ValueError):
        name = urlsafe_b64decode(given.partition(".")[0] + "==").decode()
        if name and _are_equal(given, token_for(secret, name)):
            return name
    raise RefusedError(401, "wrong_token", "The token is wrong. Send the server's ENRICHER_TOKEN.")


def _are_equal(given: str, token: str) -> bool:
    # Digests, so that the time taken does not give the token's length away either.
    return hmac.compare_digest(*(sha256(each.encode()).digest() for each in (given, token)))
