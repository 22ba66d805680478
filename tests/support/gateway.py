"""A small HTTP proxy before a real cluster. Each layer adds something that real ones have.

with gateway(url, demanding("ApiKey abc"), under_prefix("/search")) as front:
    connect(Settings(url=front.url + "/search", api_key="abc"))
"""

import json
import ssl
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

import httpx

from enricher.local.server import LOOPBACK

# Left to itself, every httpx client reads all the authorities' certificates again.
TRUSTED = httpx.create_ssl_context()
_RETURNED = ("content-type", "x-elastic-product")


@dataclass(frozen=True)
class Call:
    """`path` and `query` are as they were sent; the names in `headers` are in lower case."""

    method: str
    path: str
    query: str
    headers: dict[str, str]
    body: bytes

    @property
    def parts(self) -> list[str]:
        return [unquote(part) for part in self.path.split("/") if part]

    @property
    def params(self) -> dict[str, str]:
        return dict(parse_qsl(self.query, keep_blank_values=True))

    @property
    def client(self) -> str:
        return self.headers.get("user-agent", "").partition("/")[0]

    @property
    def route(self) -> str:
        """Such as `POST _bulk`; `PUT index` creates one, and `GET /` is the root."""
        named = (part for part in self.parts if part.startswith("_"))
        return f"{self.method} {next(named, 'index' if self.parts else '/')}"


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=lambda: {"content-type": "application/json"})


Onward = Callable[[Call], Reply]
Layer = Callable[[Call, Onward], Reply]


@dataclass(frozen=True)
class Gateway:
    url: str
    calls: list[Call]


def refusal(status: int, kind: str, reason: str) -> Reply:
    error = {"type": kind, "reason": reason}
    body = {"error": {"root_cause": [error], **error}, "status": status}
    return Reply(status, json.dumps(body).encode())


def demanding(authorization: str) -> Layer:
    def layer(call: Call, onward: Onward) -> Reply:
        given = call.headers.get("authorization")
        if given == authorization:
            return onward(call)
        return refusal(401, "security_exception", f"cannot authenticate {given}")

    return layer


def under_prefix(prefix: str) -> Layer:
    def layer(call: Call, onward: Onward) -> Reply:
        if call.path.startswith(prefix + "/"):
            return onward(replace(call, path=call.path.removeprefix(prefix)))
        return Reply(404, b"<h1>Not here</h1>", {"content-type": "text/html"})

    return layer


def denying(*routes: str) -> Layer:
    def layer(call: Call, onward: Onward) -> Reply:
        if call.route in routes:
            return refusal(403, "security_exception", f"no permission for {call.route}")
        return onward(call)

    return layer


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address) -> None:
        """Clients get killed, handshakes fail and clusters go down: the line just drops."""
        if not isinstance(sys.exception(), OSError | httpx.TransportError):
            super().handle_error(request, client_address)


@contextmanager
def gateway(
    upstream: str, *layers: Layer, tls: ssl.SSLContext | None = None, record: bool = True
) -> Iterator[Gateway]:
    """The first layer is the outermost."""
    calls: list[Call] = []

    def forward(call: Call) -> Reply:
        answer = http.request(
            call.method,
            call.path + (f"?{call.query}" if call.query else ""),
            content=call.body,
            headers={k: v for k, v in call.headers.items() if k in ("content-type", "accept")},
        )
        kept = {k: v for k, v in answer.headers.items() if k in _RETURNED}
        return Reply(answer.status_code, answer.content, {"content-type": "text/plain"} | kept)

    onward: Onward = forward
    for layer in reversed(layers):
        onward = partial(layer, onward=onward)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def answer(self) -> None:
            path, _, query = self.path.partition("?")
            headers = {name.lower(): value for name, value in self.headers.items()}
            body = self.rfile.read(int(headers.get("content-length", 0)))
            call = Call(self.command, path, query, headers, body)
            if record:
                calls.append(call)
            reply = onward(call)
            self.send_response(reply.status)
            for name, value in (reply.headers | {"content-length": len(reply.body)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body)

        do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = answer

        def log_message(self, format, *args) -> None:
            """`calls` is the log."""

    with (
        httpx.Client(base_url=upstream, timeout=300, verify=TRUSTED) as http,
        _Server((LOOPBACK, 0), Handler) as server,
    ):
        if tls:
            server.socket = tls.wrap_socket(
                server.socket, server_side=True, do_handshake_on_connect=False
            )
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield Gateway(f"http{'s' if tls else ''}://{LOOPBACK}:{server.server_port}", calls)
        finally:
            server.shutdown()
