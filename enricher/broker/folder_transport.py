"""The embedded broker: kombu's filesystem transport, made safe for a reader that polls fast."""

import json
import time
from pathlib import Path
from typing import Any
from uuid import uuid4

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        """kombu writes in place, and a reader that takes the file half written crashes."""
        written = Path(self.data_folder_out, f"{time.time_ns()}_{uuid4()}.{queue}.msg")
        written.write_text(json.dumps(payload))
        written.rename(Path(self.data_folder_in, written.name))


class Transport(filesystem.Transport):
    Channel = Channel
