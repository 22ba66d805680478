"""The embedded broker: kombu's filesystem transport, made safe for fast polls and kills."""

import json
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        """Writes a message atomically. kombu's readers crash on one that is half written."""
        written = Path(self.data_folder_out, f"{time.time_ns()}_{uuid4()}.{queue}.msg")
        written.write_text(json.dumps(payload))
        written.rename(Path(self.data_folder_in, written.name))


class Transport(filesystem.Transport):
    Channel = Channel
    # Without an event loop Celery uses a pool whose idle children share one lock, and that hangs
    # for good when such a child is killed.
    implements = filesystem.Transport.implements.extend(asynchronous=True)

    def register_with_event_loop(self, connection: Any, loop: Any) -> None:
        cycle: Any = self.cycle

        def take() -> None:
            with suppress(Empty):
                while True:
                    cycle.get(self._deliver)

        loop.call_repeatedly(self.polling_interval, take)
