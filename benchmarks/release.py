"""The first release, run beside today's code."""

import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from enricher.errors import EnricherError

COMMIT = "7f10111"


@contextmanager
def released_source() -> Iterator[Path]:
    archive = subprocess.run(
        ["git", "archive", COMMIT, "enricher"],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        check=False,
    )
    if archive.returncode:
        raise EnricherError(f"This needs a clone whose history has commit {COMMIT}.")
    with TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


def import_from(source: Path) -> None:
    """Makes every later import of the package in this process take it from `source`."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "enricher"]:
        del sys.modules[name]
    sys.path.insert(0, str(source))
