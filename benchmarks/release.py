"""The last release, which is run beside today's code."""

import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from enricher.errors import EnricherError

COMMIT = "1b1db9f"


def require_commit() -> None:
    if not which("git") or _git("cat-file", "-e", COMMIT).returncode:
        raise EnricherError(f"This needs git, and a clone whose history has commit {COMMIT}.")


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    checkout = Path(__file__).parents[1]
    return subprocess.run(["git", *arguments], cwd=checkout, capture_output=True, check=False)


@contextmanager
def released_source() -> Iterator[Path]:
    """Yields a temporary folder that holds the release's packages."""
    require_commit()
    archive = _git("archive", COMMIT, "enricher", "workers", "mappings")
    with TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        for name in ("workers", "mappings"):
            Path(folder, name).rename(Path(folder, f"enricher_{name}"))
        yield Path(folder)


def import_from(source: Path) -> None:
    """Makes every later import of the package in this process take it from `source`."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "enricher"]:
        del sys.modules[name]
    sys.path.insert(0, str(source))
