"""The messages between the HTTP service and an extraction process.

Pickle is safe, as both ends are ours. A profile can be many megabytes, so it and its large parts
cross the pipe once, and later jobs only refer to them.
"""

import pickle
import struct
from collections.abc import Mapping
from dataclasses import fields
from io import BytesIO

from enricher.enrichment.profile import Profile
from enricher.options import Options, Vocabulary

LENGTH = struct.Struct("!Q")
# An empty message, which stops the job under way.
CANCEL = LENGTH.pack(0)
# A process forgets all the large parts that it was sent once it holds more than this many.
_MOST_KEPT = 256

# An object's number, and its pickle unless the process has it already.
Reference = tuple[int, bytes | None]


def framed(message: object) -> bytes:
    """Returns a message as it goes down the pipe."""
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


class JobWriter:
    """Makes the messages for one process, whose `JobReader` must read every one, in order."""

    def __init__(self) -> None:
        # By `id`. Holding each object keeps its number from passing to another.
        self._sent: dict[int, object] = {}

    def framed(self, job: object) -> bytes:
        if starts_afresh := len(self._sent) > _MOST_KEPT:
            self._sent.clear()
        return framed((starts_afresh, self._pickled(job)))

    def _pickled(self, whole: object) -> bytes:
        large_options: set[int] = set()
        refer = self._refer

        class Pickler(pickle.Pickler):
            def persistent_id(self, part: object) -> Reference | None:
                # A request may change an option or two, so the options are kept part by part.
                if isinstance(part, Options):
                    values = (getattr(part, each.name) for each in fields(part))
                    large_options.update(id(each) for each in values if isinstance(each, Mapping))
                is_kept = isinstance(part, Profile | Vocabulary) or id(part) in large_options
                return refer(part) if is_kept and part is not whole else None

        Pickler(file := BytesIO()).dump(whole)
        return file.getvalue()

    def _refer(self, part: object) -> Reference:
        if id(part) in self._sent:
            return id(part), None
        self._sent[id(part)] = part
        return id(part), self._pickled(part)


class JobReader:
    """Reads the messages of one `JobWriter`."""

    def __init__(self) -> None:
        self._kept: dict[int, object] = {}

    def job(self, message: bytes) -> object:
        starts_afresh, data = pickle.loads(message)
        if starts_afresh:
            self._kept.clear()
        return self._unpickled(data)

    def _unpickled(self, data: bytes) -> object:
        resolve = self._resolve

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, reference: Reference) -> object:
                return resolve(*reference)

        return Unpickler(BytesIO(data)).load()

    def _resolve(self, number: int, data: bytes | None) -> object:
        if data is not None:
            self._kept[number] = self._unpickled(data)
        return self._kept[number]
