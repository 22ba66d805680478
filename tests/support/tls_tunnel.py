"""Ends TLS before a real broker, as a hosted broker's load balancer does."""

import select
import socket
import socketserver
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from enricher.local.server import LOOPBACK


@contextmanager
def tls_tunnel(port: int, tls: ssl.SSLContext) -> Iterator[int]:
    """The port on which `port` can be reached by TLS."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with (
                suppress(OSError),
                tls.wrap_socket(self.request, server_side=True) as near,
                socket.create_connection((LOOPBACK, port)) as far,
            ):
                while True:
                    ready = select.select([near, far], [], [])[0][0]
                    # More than a TLS record, so nothing stays buffered where select is blind.
                    if not (data := ready.recv(65536)):
                        return
                    (far if ready is near else near).sendall(data)

    with socketserver.ThreadingTCPServer((LOOPBACK, 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
