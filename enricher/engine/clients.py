"""Each engine's official client, wrapped as one function from a request to a response."""

import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from enricher.engine.endpoint import Endpoint
from enricher.engine.errors import UnreachableError
from enricher.settings import Settings

# One connection for each thread of the HTTP service.
_CONNECTIONS = 40


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    params: Mapping[str, str]
    body: bytes | None = None
    content_type: str = "application/json"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    timeout: float | None = None

    @property
    def target(self) -> str:
        return f"{self.path}?{urlencode(self.params)}" if self.params else self.path


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes


Client = Callable[[Request], Response]


def opensearch_client(endpoint: Endpoint, settings: Settings) -> Client:
    import opensearchpy
    from urllib3.exceptions import HTTPError

    options: dict[str, Any] = {"ssl_context": endpoint.tls} if endpoint.tls else {}
    with warnings.catch_warnings(action="ignore"):  # that the context overrides its TLS defaults
        node: Any = opensearchpy.OpenSearch(
            endpoint.url, headers=endpoint.headers, pool_maxsize=_CONNECTIONS, **options
        ).transport.get_connection()

    def send(request: Request) -> Response:
        seconds = request.timeout or settings.request_timeout
        try:
            answer = node.pool.urlopen(
                request.method,
                node.url_prefix + request.target,
                request.body,
                headers=node.headers | _headers(request),
                timeout=seconds,
                retries=False,
            )
        except HTTPError as error:
            raise _unreachable(endpoint, seconds, error) from None
        return Response(answer.status, answer.headers, answer.data)

    return send


def elasticsearch_client(endpoint: Endpoint, settings: Settings) -> Client:
    """Returns a client that sends through the library's node, below its API.

    Version 9 of that API asks in a way that a server of version 8 refuses.
    """
    import elasticsearch

    options: dict[str, Any] = {"ssl_context": endpoint.tls} if endpoint.tls else {}
    if endpoint.tls and not settings.verify_tls:
        options |= {"verify_certs": False, "ssl_show_warn": False}
    client = elasticsearch.Elasticsearch(endpoint.url, connections_per_node=_CONNECTIONS, **options)
    node = client.transport.node_pool.get()

    def send(request: Request) -> Response:
        seconds = request.timeout or settings.request_timeout
        headers: Any = endpoint.headers | _headers(request)
        try:
            meta, body = node.perform_request(
                request.method, request.target, request.body, headers, seconds
            )
        except elasticsearch.TransportError as error:
            raise _unreachable(endpoint, seconds, error.__cause__ or error) from None
        return Response(meta.status, meta.headers, body)

    return send


def _headers(request: Request) -> dict[str, str]:
    typed = {} if request.body is None else {"content-type": request.content_type}
    return {"accept": "application/json", **typed, **request.headers}


def _unreachable(endpoint: Endpoint, seconds: float, cause: object) -> UnreachableError:
    wanted = "a client certificate" if endpoint.tls else "https://"
    why = explain_failure(cause, seconds, "ENRICHER_CA_FILE") or (
        f"the connection broke. Check that the cluster is up, and whether it wants {wanted}"
    )
    return UnreachableError(f"Cannot reach {endpoint.url}: {why}.")


def explain_failure(cause: object, seconds: float, ca_setting: str) -> str | None:
    """Returns the cause and remedy of a failed connection, or None if it is of no known kind.

    It reads the error's text, as libraries wrap the cause in many ways but always quote it.
    """
    said = str(cause).lower()
    known = {
        "mismatch|doesn't match": "its certificate is for another host name. Use that name",
        "certificate has expired": "its certificate has expired. Renew it",
        "certificate_verify_failed": f"its certificate is not trusted. Set {ca_setting} to its CA",
        "wrong_version_number|record layer": "it does not speak TLS. Check the URL's scheme",
        "alert": "it ended the TLS handshake. Check whether it wants another client certificate",
        "connection refused": "the connection was refused. Check the URL, and that it is up",
        "timed out|timeout reading": f"no answer in {seconds:g} s. Check the URL and its load",
        "resolve|not known|name resolution": "the host name is unknown. Check the URL",
    }
    return next((why for signs, why in known.items() if re.search(signs, said)), None)
