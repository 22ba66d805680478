"""How long `enricher --help` keeps its user waiting."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from timeit import repeat

from benchmarks.figures import Figure

TARGET = 0.4
_COMMAND = (sys.executable, "-m", "enricher", "--help")


def run(data: Path, quick: bool) -> Iterator[Figure]:
    def ask() -> None:
        subprocess.run(_COMMAND, check=True, capture_output=True)

    ask()  # The first run may have to compile.
    seconds = median(repeat(ask, number=1, repeat=3 if quick else 9))
    yield Figure(
        "`enricher --help`, median wall time",
        f"under {TARGET} s",
        f"{seconds:.2f} s",
        seconds < TARGET,
    )
