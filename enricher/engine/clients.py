"""The seam: each engine's own client behind one function, bytes in and bytes out."""

import json
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from enricher.engine.endpoint import Endpoint
from enricher.engine.errors import UnavailableError
from enricher.errors import UsageError
from enricher.settings import Settings

# One connection for each thread of the HTTP service.
_POOL = 40


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    params: Mapping[str, str]
    body: bytes | None = None
    content_type: str = "application/json"


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes | str


Client = Callable[[Request], Response]


def opensearch_client(endpoint: Endpoint, settings: Settings) -> Client:
    import opensearchpy

    options: dict[str, Any] = {"ssl_context": endpoint.tls} if endpoint.tls else {}
    if settings.aws_region:
        options["http_auth"] = opensearchpy.Urllib3AWSV4SignerAuth(
            _aws_credentials(), settings.aws_region, settings.aws_service
        )
    with warnings.catch_warnings(action="ignore"):  # that the context overrides its TLS defaults
        connection = opensearchpy.OpenSearch(
            endpoint.url,
            headers=endpoint.headers,
            timeout=settings.request_timeout,
            pool_maxsize=_POOL,
            **options,
        ).transport.get_connection()

    def send(request: Request) -> Response:
        try:
            status, headers, body = connection.perform_request(
                request.method,
                request.path,
                request.params,
                request.body,
                headers={"content-type": request.content_type, "accept": "application/json"},
                ignore=range(300, 600),
            )
        except opensearchpy.ConnectionError as error:
            raise _unreachable(endpoint, settings, error.info) from None
        return Response(status, {name.lower(): value for name, value in headers.items()}, body)

    return send


def elasticsearch_client(endpoint: Endpoint, settings: Settings) -> Client:
    import elasticsearch

    class Verbatim(elasticsearch.JsonSerializer):
        """Leaves parsing to the caller, which may need numbers as they were spelled."""

        def loads(self, data: bytes) -> bytes:
            return data

    warnings.filterwarnings("ignore", category=elasticsearch.ElasticsearchWarning)
    options: dict[str, Any] = {"ssl_context": endpoint.tls} if endpoint.tls else {}
    if endpoint.tls and not settings.verify_tls:
        options |= {"verify_certs": False, "ssl_show_warn": False}
    client = elasticsearch.Elasticsearch(
        endpoint.url,
        headers=endpoint.headers,
        request_timeout=settings.request_timeout,
        max_retries=0,
        connections_per_node=_POOL,
        serializers={"application/json": Verbatim()},
        **options,
    )

    def send(request: Request) -> Response:
        headers = {"accept": "application/json"}
        if request.body is not None:
            headers["content-type"] = request.content_type
        try:
            answer = client.perform_request(
                request.method,
                request.path,
                params=request.params,
                headers=headers,
                body=request.body,
            )
        except elasticsearch.ApiError as error:
            body = error.body if isinstance(error.body, bytes | str) else json.dumps(error.body)
            return Response(error.meta.status, error.meta.headers, body)
        except elasticsearch.TransportError as error:
            raise _unreachable(endpoint, settings, (error.errors or [error])[0]) from None
        return Response(answer.meta.status, answer.meta.headers, answer.body)

    return send


def _aws_credentials() -> Any:
    try:
        import boto3
    except ImportError:
        raise UsageError(
            "Signing requests for AWS needs boto3. Install the `aws` extra: pip install boto3"
        ) from None
    credentials = boto3.Session().get_credentials()
    if credentials is None:
        raise UsageError(
            "ENRICHER_AWS_REGION is set, but no AWS credentials were found. "
            "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
        )
    return credentials


def _unreachable(endpoint: Endpoint, settings: Settings, cause: object) -> UnavailableError:
    said = str(cause).lower()
    if "certificate_verify_failed" in said or "doesn't match" in said:
        why = (
            "its certificate is for another host name. Use the name on the certificate"
            if "match" in said
            else "its certificate is not trusted. Point ENRICHER_CA_FILE at the cluster's CA"
        )
    elif "wrong_version_number" in said or "record layer" in said:
        why = "it does not speak TLS. Use http:// in the URL"
    elif "alert" in said:
        why = "it ended the TLS handshake. Check ENRICHER_CLIENT_CERT and ENRICHER_CLIENT_KEY"
    elif "refused" in said:
        why = "the connection was refused. Check the URL, and that the cluster is up"
    elif "timed out" in said:
        why = f"no answer in {settings.request_timeout:g} s. Check the URL and the cluster's load"
    elif "resolve" in said:
        why = "the host name is unknown. Check the URL"
    else:
        wanted = "a client certificate" if endpoint.tls else "https://"
        why = f"the connection broke. Check that the cluster is up, and whether it wants {wanted}"
    return UnavailableError(f"Cannot reach {endpoint.url}: {why}.")
