"""The process that owns a server and its temporary folder, and removes both when its parent goes.

No handler in the parent survives `kill -9`, so the cleaning up is done from here. It runs as a
script, on the standard library alone. Each request and each answer is one line of JSON.
"""

import json
import os
import select
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any


def _requests(parent: int) -> Iterator[tuple[str, dict[str, Any]]]:
    # A fork of the parent can hold the pipe open, so its end is not the only sign to watch for.
    while os.getppid() == parent:
        if select.select([sys.stdin], [], [], 0.25)[0]:
            line = sys.stdin.readline()
            if not line:
                return
            yield json.loads(line)


def _answer(value: object) -> None:
    os.write(sys.stdout.fileno(), json.dumps(value).encode() + b"\n")


def _kill(server: subprocess.Popen[bytes] | None) -> None:
    if server is not None:
        # macOS answers PermissionError for a group that holds only zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _launch(options: dict[str, Any], log: Path) -> subprocess.Popen[bytes]:
    with log.open("wb") as output:
        return subprocess.Popen(
            stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0, **options
        )


def _guard(parent: int, prefix: str, within: str) -> None:
    server = None
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=within))
    try:
        _answer(str(folder))
        for verb, options in _requests(parent):
            if verb == "alive":
                _answer(server is not None and server.poll() is None)
                continue
            _kill(server)
            server = None
            try:
                server = _launch(options, folder / "server.log") if verb == "start" else None
            except OSError as error:
                (folder / "server.log").write_text(str(error))
            _answer(server.pid if server else None)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _kill(server)
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with suppress(BrokenPipeError):
        _guard(int(sys.argv[1]), sys.argv[2], sys.argv[3])
