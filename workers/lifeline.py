"""Ends a worker with the command that started it, even if that is killed outright."""

import os
import signal
import threading
import time

_GRACE = 10


def end_with_parent() -> None:
    """The parent holds the other end of our stdin, and never writes to it."""

    def wait() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_GRACE)
        if os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, name="lifeline", daemon=True).start()
