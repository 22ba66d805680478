"""Real brokers on free loopback ports, for fixtures and for scripts.

with private_valkey() as valkey:
    valkey.kill()
    valkey.start()
"""

import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from enricher.local.conda import install_server
from enricher.local.server import LOOPBACK, Server, free_port, guarded_folder


def private_valkey() -> AbstractContextManager[Server]:
    return _in_memory("valkey", "9")


def private_redis() -> AbstractContextManager[Server]:
    return _in_memory("redis", "8")


@contextmanager
def _in_memory(name: str, major: str) -> Iterator[Server]:
    """Valkey or Redis with no persistence: after `kill()` and `start()` it is empty."""
    prefix = install_server(f"{name}-{major}", [f"{name}-server {major}.*"])
    program, port = prefix / f"bin/{name}-server", free_port()
    with guarded_folder(name) as guard:
        server = Server(
            name=name.title(),
            url=f"redis://{LOOPBACK}:{port}/0",
            guard=guard,
            command=[str(program), "--bind", LOOPBACK, "--port", str(port), "--save", ""],
            is_ready=lambda: _answers(port, b"PING\r\n", b"+PONG"),
        )
        server.start()
        yield server


@contextmanager
def private_rabbitmq(major: str = "4", queue_type: str = "classic") -> Iterator[Server]:
    """RabbitMQ with its default guest account. Durable queues survive `kill()`."""
    prefix = install_server(f"rabbitmq-{major}", [f"rabbitmq-server {major}.*"])
    port = free_port()
    with guarded_folder("rabbitmq") as guard:
        folder = guard.folder
        # Its scripts split paths at spaces, which the cache's path may have.
        (folder / "programs").symlink_to(prefix)
        erlang = folder / "programs/lib/erlang"
        rabbit = folder / "programs/lib/rabbitmq"
        (folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = {LOOPBACK}:{port}\ndefault_queue_type = {queue_type}\n"
        )
        server = Server(
            name="RabbitMQ",
            url=f"amqp://guest:guest@{LOOPBACK}:{port}//",
            guard=guard,
            # Left to itself, Erlang starts its port mapper as a daemon that nothing stops.
            command=[
                "/bin/sh",
                "-c",
                "epmd & until epmd -names; do sleep 0.1; done; exec erl -noinput -s rabbit boot "
                "-boot start_sasl -kernel inet_dist_use_interface '{127,0,0,1}'",
            ],
            is_ready=lambda: _answers(port, b"AMQP\x00\x00\x09\x01", b"\x01"),
            environment={
                "PATH": f"{erlang}/bin:/usr/bin:/bin",
                "HOME": str(folder),
                "LC_ALL": "C.UTF-8",
                # One scheduler that sleeps when idle: by default there is one per core, spinning.
                "ERL_FLAGS": "+S 1 +sbwt none +sbwtdcpu none +sbwtdio none",
                "ERL_ROOTDIR": str(erlang),
                "ERL_LIBS": str(rabbit / "plugins"),
                "ERL_EPMD_ADDRESS": LOOPBACK,
                "ERL_EPMD_PORT": str(free_port()),
                "RABBITMQ_HOME": str(rabbit),
                "RABBITMQ_NODENAME": "rabbit@localhost",
                "RABBITMQ_DIST_PORT": str(free_port()),
                "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
                "RABBITMQ_CONF_ENV_FILE": str(folder / "rabbitmq-env.conf"),
                "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
                "RABBITMQ_MNESIA_BASE": str(folder / "data"),
                "RABBITMQ_LOG_BASE": str(folder / "logs"),
                "RABBITMQ_LOGS": "-",
            },
        )
        server.start()
        yield server


def _answers(port: int, greeting: bytes, reply: bytes) -> bool:
    try:
        with socket.create_connection((LOOPBACK, port), timeout=5) as connection:
            connection.sendall(greeting)
            return connection.recv(len(reply)) == reply
    except OSError:
        return False
