"""Ends a worker with the command that started it, even if that is killed outright."""

import logging
import os
import shutil
import signal
import threading
from contextlib import suppress

import billiard


def end_with_parent(queue_folder: str) -> None:
    """Kills this worker and its children once stdin closes, which the parent holds open.

    Celery's own shutdown takes seconds, and buys nothing here: a batch cut short has written each
    document whole or not at all, and the cursor has not passed it.
    """

    def wait() -> None:
        os.read(0, 1)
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
