"""A connection to Elasticsearch or OpenSearch, told apart by their first answer."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import quote

from enricher.engine import aws, exact
from enricher.engine.clients import (
    Client,
    Request,
    Response,
    elasticsearch_client,
    opensearch_client,
)
from enricher.engine.endpoint import endpoint
from enricher.engine.errors import (
    DeniedError,
    EngineError,
    UnavailableError,
    UnreadableError,
    kind_and_reason,
    request_error,
)
from enricher.settings import Settings
from enricher.types import Json

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_OLDEST = {"Elasticsearch": 8, "OpenSearch": 2}

# The first question is cheap, and silence most likely means a wrong address.
_GREETING_SECONDS = 10


@dataclass(frozen=True)
class Cluster:
    """A connection, the engine that answered on it, and the name of our state index."""

    client: Client
    address: str
    product: str
    version: str
    state_index: str

    @property
    def described(self) -> str:
        return f"{self.product} {self.version or '(version withheld)'} at {self.address}"

    def request(
        self,
        method: str,
        *path: str,
        params: Mapping[str, str] | None = None,
        body: Mapping[str, Any] | None = None,
        loads: Callable[[bytes], Any] = json.loads,
    ) -> Json:
        """Sends one request. The path is escaped, so a name or an id never becomes a route."""
        payload = None if body is None else json.dumps(body).encode()
        return self._parsed(self.client(Request(method, _path(path), params or {}, payload)), loads)

    def request_lines(
        self,
        *path: str,
        lines: Iterable[str],
        params: Mapping[str, str],
        loads: Callable[[bytes], Any] = json.loads,
    ) -> Json:
        """Posts lines of JSON, as `_bulk` takes them."""
        # A source that Java encoded can hold surrogates, which go back as they came.
        payload = "".join(line + "\n" for line in lines).encode(errors="surrogatepass")
        request = Request("POST", _path(path), params, payload, "application/x-ndjson")
        return self._parsed(self.client(request), loads)

    def _parsed(self, response: Response, loads: Callable[[bytes], Any]) -> Json:
        answer = _object(response, loads)
        if response.status >= 300:
            raise request_error(self.address, response.status, (answer or {}).get("error"))
        if answer is None and b'"_source":' in response.body and response.body.endswith(b"}"):
            raise UnreadableError(
                "A document's source is not valid JSON in UTF-8, so it cannot be read whole. "
                "Index it again without its bad bytes or closing comment."
            )
        if answer is None:
            raise UnavailableError(f"{self.address} answered with something that is not JSON.")
        return answer


def connect(settings: Settings) -> Cluster:
    """Connects, and finds out which engine answers. Raises EngineError if it is not supported."""
    target = endpoint(settings)
    signed = aws.signing(target, settings)
    # This client asks first, since Elasticsearch's refuses to talk to anything else.
    client = signed(opensearch_client(target, settings))
    product, version = _identify(client, target.url, settings)
    if product == "Elasticsearch":
        client = signed(elasticsearch_client(target, settings))
    return Cluster(client, target.url, product, version, settings.state_index)


def _identify(client: Client, address: str, settings: Settings) -> tuple[str, str]:
    """The product, and its version if we may know it."""
    patience = min(settings.request_timeout, _GREETING_SECONDS)
    response = client(Request("GET", "/", {}, timeout=patience))
    # A user without cluster privileges gets 403 here, and some builds and offerings have no root.
    rootless = response.status in (404, 405) and (
        _is_elastic(response) or settings.aws_service == "aoss"
    )
    unsaid = rootless or response.status == 403
    if unsaid:
        # Elasticsearch leaves its header off a 403, so ask something that our role allows.
        path = _path([settings.state_index, "_settings"])
        response = client(Request("GET", path, {"ignore_unavailable": "true"}, timeout=patience))
    greeting = _object(response, json.loads) or {}
    if response.status == 403 and kind_and_reason(greeting.get("error"))[0] != "security_exception":
        # The body is left out: AWS echoes the session token.
        wrong = "the AWS credentials, region and access policy" if settings.aws_region else None
        raise DeniedError(
            f"{address} did not let us in (HTTP 403). Check "
            f"{wrong or 'the credentials, and the rules of any gateway before the cluster'}.",
            403,
        )
    if response.status in (401, 408, 429) or response.status >= 500:
        raise request_error(address, response.status, greeting.get("error"))
    stated = greeting.get("version")
    version = str(stated.get("number", "")) if isinstance(stated, dict) else ""
    if not version and not unsaid:
        raise EngineError(
            f"{address} is neither Elasticsearch nor OpenSearch (HTTP {response.status} at its "
            "root). Check the port and the path prefix, and leave any index name out of the URL."
        )
    if isinstance(stated, dict) and stated.get("build_flavor") == "serverless":
        raise serverless_error(address)
    # OpenSearch can pose as 7.10, and then only its tagline gives it away.
    says_opensearch = "opensearch" in json.dumps([stated, greeting.get("tagline")]).lower()
    claimed = "OpenSearch" if says_opensearch else "Elasticsearch"
    major = version.partition(".")[0]
    if major.isdecimal() and int(major) < _OLDEST[claimed]:
        raise EngineError(
            f"{address} runs {claimed} {version}, which is too old. "
            "Use Elasticsearch 8 or 9, or OpenSearch 2 or 3."
        )
    return "Elasticsearch" if _is_elastic(response) else "OpenSearch", version


def _is_elastic(response: Response) -> bool:
    return response.headers.get("x-elastic-product") == "Elasticsearch"


def serverless_error(address: str) -> EngineError:
    return EngineError(
        f"{address} is a serverless offering, which hides what safe writes depend on, and is not "
        "supported. Use a hosted or self-managed cluster, or tag files with `enricher extract`."
    )


def halving(send: Callable[[Sequence[Item]], list[Answer]], items: Sequence[Item]) -> list[Answer]:
    """Sends the items in one request, or in halves for as long as that is too large."""
    try:
        return send(items) if items else []
    except EngineError as error:
        if error.status != 413 or len(items) == 1:
            raise
    half = len(items) // 2
    return halving(send, items[:half]) + halving(send, items[half:])


def _path(parts: Iterable[str]) -> str:
    return "/" + "/".join(quote(part, safe=",*", errors="backslashreplace") for part in parts)


def _object(response: Response, loads: Callable[[bytes], Any]) -> Json | None:
    """Returns the response's body if it is a JSON object, or else None."""
    try:
        answer = exact.loads_response(loads, response.body)
    except ValueError:
        return None
    return answer if isinstance(answer, dict) else None
