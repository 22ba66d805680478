"""A throw-away server process that cannot outlive the program that started it."""

import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from enricher.errors import EnricherError

LOOPBACK = "127.0.0.1"
START_SECONDS = 300


class ServerError(EnricherError):
    """A private server did not start."""


class Guard:
    """The connection to the process in `guard.py`. `folder` lasts as long as that does."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        self._turn = threading.Lock()
        self.folder = Path(self._read())

    def ask(self, verb: str, **options: object) -> Any:
        assert self._process.stdin
        with self._turn:
            with suppress(BrokenPipeError):
                print(json.dumps([verb, options]), file=self._process.stdin, flush=True)
            return self._read()

    def _read(self) -> Any:
        assert self._process.stdout
        if line := self._process.stdout.readline():
            return json.loads(line)
        raise ServerError("The process that guards the private server has ended. Try again.")


@contextmanager
def guarded_folder(name: str, within: Path | None = None) -> Iterator[Guard]:
    """A temporary folder and its guard. The folder and the server go when this process does."""
    script = Path(__file__).with_name("guard.py")
    arguments = [str(os.getpid()), f"enricher-{name}-", str(within or tempfile.gettempdir())]
    # Its own session keeps Ctrl-C from reaching the server while its clients are still stopping.
    with subprocess.Popen(
        [sys.executable, "-I", "-S", script, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield Guard(process)
        finally:
            process.terminate()
            process.wait()


@dataclass
class Server:
    """A server at `url`. `kill()` then `start()` brings it back on the same port and folder."""

    name: str
    url: str
    guard: Guard
    command: Sequence[str]
    is_ready: Callable[[], bool]
    environment: Mapping[str, str] = field(default_factory=dict)
    account: tuple[int, int] | None = None
    pid: int | None = None

    @property
    def folder(self) -> Path:
        return self.guard.folder

    def start(self) -> None:
        """Starts the server unless it is running, and returns once it answers."""
        if not self.guard.ask("alive"):
            options: dict[str, object] = {
                "args": list(self.command),
                "cwd": str(self.folder),
                "env": {"PATH": os.environ.get("PATH", os.defpath), **self.environment},
            }
            if self.account:
                options |= {"user": self.account[0], "group": self.account[1], "extra_groups": []}
            self.pid = self.guard.ask("start", **options)
        deadline = time.monotonic() + START_SECONDS
        while not self.is_ready():
            if not self.guard.ask("alive"):
                raise ServerError(f"{self.name} stopped while starting. {self._log_tail()}")
            if time.monotonic() > deadline:
                raise ServerError(
                    f"{self.name} did not answer within {START_SECONDS} s. {self._log_tail()}"
                )
            time.sleep(0.1)

    def kill(self) -> None:
        """Kills the server, as in a crash. Returns once the process has gone."""
        self.pid = self.guard.ask("kill")

    def _log_tail(self) -> str:
        # The log is about to be removed with the folder, so the message must carry the cause.
        lines = (self.folder / "server.log").read_text(errors="replace").splitlines()
        said = [line[:300] for line in lines if line.strip() and not line.startswith("\t")]
        return "Its log ends:\n" + "\n".join(said[-8:])


def free_port() -> int:
    """A loopback port that nothing holds.

    It lies below the range that systems give to outgoing connections: a client that retries a
    killed server could otherwise take the very port that the server is to come back on.
    """
    for port in random.SystemRandom().sample(range(20_000, 32_000), 200):
        with socket.socket() as probe, suppress(OSError):
            probe.bind((LOOPBACK, port))
            return port
    raise ServerError(f"No port can be opened on {LOOPBACK}. Check that loopback is up.")
