"""Workers that live and die with one command, fed through a folder in place of a broker."""

import json
import logging
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import SecretStr

from enricher.broker.celery_app import FOLDER_SCHEME
from enricher.broker.launch import REFUSAL, worker_command, worker_environment
from enricher.broker.queue import CeleryQueue
from enricher.enrichment.profile import Profile
from enricher.errors import EnricherError
from enricher.forking import spreading_over
from enricher.options import Options
from enricher.pipeline.batch import Batch, Priority
from enricher.settings import Settings
from enricher.subjects.encoders.choice import needed_folders
from enricher.text.models import resolve_languages
from enricher.text.tagger.store import kept_in
from enricher.types import Json

log = logging.getLogger(__name__)

# The seconds that workers get to end by themselves before they are killed.
_GRACE = 5.0
# Workers that die within these seconds of their start, this many times running, are given up.
_SHORT_LIFE = 30.0
_MOST_SHORT_LIVES = 3


class EmbeddedWorkers:
    """A queue that starts its workers when they are first needed, and again if they die."""

    why_silent = "The workers are still starting, or are busy with long documents."

    def __init__(self, settings: Settings, command: Sequence[str], folder: str) -> None:
        self._queue = CeleryQueue(settings)
        self._command = command
        self._refusal = Path(folder, REFUSAL)
        self._environment = worker_environment(settings) | {"TMPDIR": folder}
        self._process: subprocess.Popen[bytes] | None = None
        self._started_at = 0.0
        self._short_lives = 0
        self._names: list[str] = []

    def start_early(self, options: Options) -> None:
        """Has the workers start, and load these options' languages, while a new profile learns."""
        self.keep_running()
        self._tell({"language": options.language, "languages": options.languages})

    def serve(self, profiles: Sequence[Profile]) -> None:
        """Says which profiles the workers are to load models for. They take no batch till then."""
        for profile in profiles:
            # A missing model stops the command now, not later.
            needed_folders(resolve_languages(profile.options))
        self._names = [each.name for each in profiles]
        self._send_names()

    def _send_names(self) -> None:
        if self._names:
            self._tell({"profiles": self._names})

    def _tell(self, message: Json) -> None:
        if self._process and self._process.stdin:
            with suppress(BrokenPipeError):  # Its death is noticed with the next batch.
                os.write(self._process.stdin.fileno(), json.dumps(message).encode() + b"\n")

    def send(self, batch: Batch, priority: Priority) -> None:
        self.keep_running()
        self._queue.send(batch, priority)

    def depth(self, priority: Priority) -> int:
        self.keep_running()
        return self._queue.depth(priority)

    def keep_running(self) -> None:
        if self._process is not None:
            if self._process.poll() is None:
                return
            if self._refusal.exists():
                raise EnricherError(self._refusal.read_text("utf-8"))
            short = time.monotonic() - self._started_at < _SHORT_LIFE
            self._short_lives = self._short_lives + 1 if short else 0
            if self._short_lives >= _MOST_SHORT_LIVES:
                raise EnricherError("The workers stop as soon as they start: see the lines above.")
            log.warning("The workers stopped (code %d); starting them again.", self._process.poll())
            self.stop()
        # In a session of their own, Ctrl-C reaches only us, and we stop them in order.
        self._process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._started_at = time.monotonic()
        self._send_names()

    def stop(self) -> None:
        """Ends the workers by closing their stdin. Whatever is cut short will be sent again."""
        process, self._process = self._process, None
        if process is None:
            return
        try:
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=_GRACE)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@contextmanager
def embedded_workers(settings: Settings, processes: int | None) -> Iterator[EmbeddedWorkers]:
    """Yields a queue with workers, and stops them on the way out.

    Learning meanwhile takes as many processes, and leaves the workers what its tagger has said.
    """
    with tempfile.TemporaryDirectory(prefix="enricher-", ignore_cleanup_errors=True) as folder:
        for name in ("queued", "written", "control"):
            Path(folder, name).mkdir()
        private = settings.model_copy(update={"broker": SecretStr(FOLDER_SCHEME + folder)})
        workers = EmbeddedWorkers(private, worker_command(processes, folder), folder)
        try:
            with spreading_over(processes), kept_in(folder, writing=True):
                yield workers
        finally:
            workers.stop()
