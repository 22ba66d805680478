"""The demo that the README's picture shows. The manual's examples run on its engine and page."""

import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Thread

from manual import ROOT
from manual.terminal import shell_environment


@dataclass(frozen=True)
class Demo:
    engine_url: str
    page_url: str


def command_in_readme() -> list[str]:
    (command,) = re.findall(r"^enricher demo --keep --.*", (ROOT / "README.md").read_text(), re.M)
    return shlex.split(command)


@contextmanager
def running_demo() -> Iterator[Demo]:
    with subprocess.Popen(
        [*command_in_readme(), "--port", "0"],
        cwd=ROOT,
        env=shell_environment({}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stderr
        try:
            log = ""
            while "The page is at" not in log:
                if not (line := process.stderr.readline()):
                    raise SystemExit(f"The demo ended:\n{log}")
                log += line
            Thread(target=process.stderr.read, daemon=True).start()  # A full pipe would block it.
            yield Demo(*re.findall(r"http://127\.0\.0\.1:\d+", log)[-2:])
        finally:
            process.terminate()
            process.wait()
