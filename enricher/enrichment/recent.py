"""The fields made lately, so that a text which comes again needs no second extraction."""

import json
import mmap
import struct
from hashlib import blake2b

from enricher.types import Json

_HEADER = struct.Struct("I16s")
# The hash table has one slot for this many bytes of the ring.
_BYTES_PER_SLOT = 64
# The bytes of the largest record that is kept.
_LARGEST = 100_000


class RecentFields:
    """A ring of records and a hash table of their positions, shared with forked processes.

    It takes no lock, so a killed process blocks no other. Each record has a checksum that covers
    its key: one that was overwritten, or torn by two writers, reads as absent.
    """

    def __init__(self, size: int = 64_000_000) -> None:
        self._ring = mmap.mmap(-1, size)
        self._slots = size // _BYTES_PER_SLOT
        # The position of the ring's head comes last.
        self._table = memoryview(mmap.mmap(-1, (self._slots + 1) * 4)).cast("I")

    def get(self, key: str) -> Json | None:
        at = self._table[self._slot(key)]
        length, checksum = _HEADER.unpack_from(self._ring, at)
        body = self._ring[at + _HEADER.size : at + _HEADER.size + min(length, _LARGEST)]
        return dict(json.loads(body)) if checksum == _checksum(key, body) else None

    def put(self, key: str, fields: Json) -> None:
        body = json.dumps(fields, separators=(",", ":")).encode()
        record = _HEADER.pack(len(body), _checksum(key, body)) + body
        if len(record) > min(_LARGEST, len(self._ring)):
            return
        head = self._table[-1]
        at = head if head + len(record) <= len(self._ring) else 0
        self._table[-1] = at + len(record)
        self._ring[at : at + len(record)] = record
        self._table[self._slot(key)] = at

    def _slot(self, key: str) -> int:
        return int.from_bytes(_checksum(key, b"")) % self._slots


def _checksum(key: str, body: bytes) -> bytes:
    return blake2b(key.encode() + b"\0" + body, digest_size=16).digest()
