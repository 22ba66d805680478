"""The file in which learning leaves the workers what the tagger said of its sample.

It is in the private folder of one command's workers, and goes with that. It only saves time, so a
record that cannot be written or read is passed over.
"""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

# A document's codes, with a row for each of the tagger's arrays, and any lemmas as JSON.
Record = tuple[bytes, str | None]


class Store(NamedTuple):
    """The file, and whether this process writes or reads it. No connection outlasts a call."""

    file: Path
    is_written: bool

    def write(self, records: Mapping[bytes, Record]) -> None:
        with suppress(sqlite3.Error), closing(sqlite3.connect(self.file)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS tagged (key PRIMARY KEY, codes, lemmas)")
            rows = ((key, *record) for key, record in records.items())
            database.executemany("INSERT OR IGNORE INTO tagged VALUES (?, ?, ?)", rows)

    def read(self, keys: Sequence[bytes]) -> dict[bytes, Record]:
        query = f"SELECT * FROM tagged WHERE key IN ({', '.join('?' * len(keys))})"
        with suppress(sqlite3.Error), closing(sqlite3.connect(self.file)) as database:
            return {key: (codes, lemmas) for key, codes, lemmas in database.execute(query, keys)}
        return {}


in_use: ContextVar[Store | None] = ContextVar("store", default=None)


@contextmanager
def kept_in(folder: str, writing: bool) -> Iterator[None]:
    """Has this thread, and its forks, write what they tag to the folder, or else read it there."""
    token = in_use.set(Store(Path(folder, "tagged.sqlite"), writing))
    try:
        yield
    finally:
        in_use.reset(token)
