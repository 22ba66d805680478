"""How a worker process is started."""

import os
import sys

from enricher.settings import PREFIX, Settings

# One process for each core beats threads inside the matrix products. Read when numpy loads.
_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# The file, in their queue's folder, in which a command's workers say why they cannot start.
REFUSAL = "refusal"


def worker_command(processes: int | None, queue_folder: str = "") -> list[str]:
    """Returns a worker's command line. With 0 processes, it takes the default number.

    `queue_folder` is for the workers of one command. Such a worker reads what it is to load from
    stdin, as lines of JSON, and ends when stdin closes.
    """
    # -P keeps the current folder, which may hold anything, off the import path.
    command = [sys.executable, "-P", "-m", "enricher_workers", str(processes or 0)]
    return [*command, queue_folder] if queue_folder else command


def worker_environment(settings: Settings) -> dict[str, str]:
    """Returns an environment that gives a worker exactly these settings and no others."""
    known = {PREFIX + name.upper() for name in Settings.model_fields}
    inherited = {name: value for name, value in os.environ.items() if name.upper() not in known}
    return inherited | settings.as_environment() | _ONE_THREAD
