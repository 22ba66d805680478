"""Ends a worker with the command that started it, even if that is killed outright."""

import json
import logging
import os
import shutil
import signal
import threading
from contextlib import suppress
from queue import SimpleQueue

import billiard

from enricher.types import Json


def end_with_parent(queue_folder: str) -> SimpleQueue[Json]:
    """Kills this worker and its children once stdin closes, which the parent holds open.

    It returns a queue of the messages that the parent sends that way.

    Celery's own shutdown takes seconds, and buys nothing here: a batch cut short has written each
    document whole or not at all, and the cursor has not passed it.
    """
    messages: SimpleQueue[Json] = SimpleQueue()

    def wait() -> None:
        # A buffered file has a lock, which a forked child would find taken.
        for line in open(0, "rb", buffering=0, closefd=False):  # noqa: SIM115
            messages.put(json.loads(line))
        logging.disable()  # Celery would report all that follows as a disaster.
        for child in billiard.active_children():
            with suppress(OSError):
                os.kill(child.pid, signal.SIGKILL)
                os.waitpid(child.pid, 0)
        shutil.rmtree(queue_folder, ignore_errors=True)
        # Celery may have forked replacements meanwhile, which would print tracebacks once alone.
        with suppress(OSError):
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)

    threading.Thread(target=wait, name="lifeline", daemon=True).start()
    return messages
