"""Runs a command of the manual as a reader would: in a shell, in the clone, on a terminal."""

import os
import pty
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from manual import ROOT

_COLUMNS = 140
_STYLE = re.compile(r"\x1b\[[0-9;]*m")


def shell_environment(variables: Mapping[str, str]) -> dict[str, str]:
    """This process's environment and `variables`, with this Python's `enricher` on the path."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    terminal = {"PATH": path, "TERM": "xterm", "COLUMNS": str(_COLUMNS), "no_proxy": "127.0.0.1"}
    return {**os.environ, **terminal, **variables}


def output_of(command: str, variables: Mapping[str, str]) -> str:
    """What the command prints, without its log. Raises with the log if the command fails."""
    screen, stdout = pty.openpty()
    printed = bytearray()
    with tempfile.TemporaryFile("w+") as log, os.fdopen(screen, "rb", buffering=0) as reader:
        process = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=ROOT,
            env=shell_environment(variables),
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=log,
        )
        os.close(stdout)
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := reader.read(65536):
                printed += chunk
        if process.wait():
            log.seek(0)
            raise RuntimeError(f"{command}\nfailed:\n{printed.decode()}{log.read()}")
    return "".join(f"{line.rstrip()}\n" for line in _STYLE.sub("", printed.decode()).splitlines())
