"""Listening, and running the application in a thread while the command does as it likes."""

import re
import resource
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import uvicorn
from starlette.types import ASGIApp

from enricher.errors import EnricherError, UsageError
from enricher.settings import Settings
from enricher.web.access import Access, is_loopback

# The seconds that requests under way get to finish when the server stops.
_GRACE = 5
# Longer than the minute for which load balancers keep a connection, so that they close it first.
_KEEP_ALIVE = 75
# Each node of a connected cluster may open a thousand connections, which is a usual limit on files.
_OPEN_FILES = 65_536


def access_for(settings: Settings) -> Access:
    token = settings.token.get_secret_value().strip() if settings.token else None
    if token is not None and not re.fullmatch("[!-~]+", token):
        raise UsageError(
            "ENRICHER_TOKEN cannot be sent in a header. Use ASCII letters, digits and punctuation, "
            "with no spaces."
        )
    return Access(settings.http_host, token)


def listen(access: Access, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any free one."""
    host = access.host.strip("[]")
    try:
        addresses = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP
        )
    except (OSError, UnicodeError):
        raise UsageError(f"The host {host!r} is unknown. Use an address of this machine.") from None
    # IPv4 first, where a name such as localhost has both.
    family, kind, protocol, _, address = min(addresses, key=lambda each: each[0])
    if access.token is None and not is_loopback(str(address[0])):
        raise UsageError(
            f"Listening on {host} would open your indices to the network. Set ENRICHER_TOKEN to a "
            "long random secret, or leave --host out."
        )
    # asyncio turns off Nagle's 40 ms delay only on sockets that name their protocol.
    listener = socket.socket(family, kind, protocol)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen()
    except OSError as error:
        listener.close()
        raise EnricherError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with --port."
        ) from None
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def serving(app: ASGIApp, listener: socket.socket) -> Iterator[Callable[[], None]]:
    """Yields a check that the server still runs. Requests under way get a few seconds to finish."""
    _allow_more_files()
    config = uvicorn.Config(
        app,
        loop="asyncio",
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE,
        timeout_graceful_shutdown=_GRACE,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="http", daemon=True)

    def check() -> None:
        if not thread.is_alive():
            raise EnricherError("The HTTP server stopped: see the lines above.")

    thread.start()
    try:
        yield check
    finally:
        server.should_exit = True
        thread.join()


def _allow_more_files() -> None:
    limit, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(_OPEN_FILES, ceiling)
    if 0 <= limit < wanted:
        with suppress(ValueError, OSError):  # macOS has a lower ceiling than it states.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
