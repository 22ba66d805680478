"""What every request passes through: access, body limits, safe headers, errors and metrics."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from enricher.web.access import Access
from enricher.web.bodies import read_json
from enricher.web.errors import RefusedError, error_response
from enricher.web.metrics import REQUESTS, SECONDS

log = logging.getLogger(__name__)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
# How long the rest of a refused body is read, so that the caller gets the refusal.
_LINGER_SECONDS = 3


@dataclass
class _Body:
    """A request's body, which knows whether the caller may still be sending."""

    source: Receive
    unread: bool

    async def receive(self) -> Message:
        message = await self.source()
        self.unread = message.get("more_body", False)
        return message

    async def discard(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER_SECONDS):
                while self.unread:
                    await self.receive()


@dataclass
class Middleware:
    app: ASGIApp
    access: Access
    most_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        began, status = time.perf_counter(), 0
        body = _Body(receive, unread=scope["method"] == "POST")

        async def send_safely(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # The page's files may be kept if checked, so that an upgrade never mixes them.
                headers["Cache-Control"] = "no-cache" if "etag" in headers else "no-store"
            elif body.unread and not message.get("more_body"):
                # Closing on unread bytes resets the connection, and the caller loses the refusal.
                await send({**message, "more_body": True})
                await body.discard()
                message = {"type": "http.response.body"}
            await send(message)

        try:
            await self.app(scope, await self._admit(scope, body.receive), send_safely)
        except ClientDisconnect:
            return
        except asyncio.CancelledError:
            # Only shutdown cancels a request, and uvicorn's own answer would not be JSON.
            body.unread = False
            if not status:
                stopping = RefusedError(503, "stopping", "The server is stopping. Try again.")
                await error_response(stopping)(scope, receive, send_safely)
        except Exception as error:
            if status:
                raise
            await error_response(error)(scope, receive, send_safely)
        # The route's name, never its path: callers could make any number of those.
        route = getattr(scope.get("endpoint"), "__name__", "other")
        REQUESTS.labels(route, status).inc()
        SECONDS.labels(route).observe(seconds := time.perf_counter() - began)
        log.debug("%s %s: %d in %.0f ms", scope["method"], route, status, 1000 * seconds)

    async def _admit(self, scope: Scope, receive: Receive) -> Receive:
        request = Request(scope, receive)
        request.state.granted = self.access.check(request.method, scope["path"], request.headers)
        if request.method != "POST":
            return receive
        pending = [{"type": "http.request", "body": await read_json(request, self.most_bytes)}]
        # `curl -d` labels its JSON as a form. Other sites' forms were refused above.
        MutableHeaders(scope=scope)["content-type"] = "application/json"

        async def replay() -> Message:
            return pending.pop() if pending else await receive()

        return replay
