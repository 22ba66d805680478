"""A copy of the input on disk, for work that reads it more than once."""

import json
import tempfile
from array import array
from collections.abc import Iterable, Iterator

from enricher.enrichment.enrich import sampled
from enricher.enrichment.tagging_config import SourceText
from enricher.errors import EnricherError

Named = tuple[str, SourceText]


class Spool:
    """Texts with their ids. Read it by one iterator at a time."""

    def __init__(self, texts: Iterable[Named]) -> None:
        self._starts = array("q")
        try:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            for id, text in texts:
                self._starts.append(self._file.tell())
                self._file.write(json.dumps([id, text.values, text.language]).encode() + b"\n")
            self._file.flush()
        except OSError as error:
            raise EnricherError(
                f"Counting and learning keep a copy of the input in {tempfile.gettempdir()}: "
                f"{error.strerror}. Make room there, or set TMPDIR to another folder."
            ) from error

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[Named]:
        return map(self._read, self._starts)

    def sample(self) -> Iterator[SourceText]:
        return (self._read(start)[1] for start in sampled(self._starts))

    def _read(self, start: int) -> Named:
        self._file.seek(start)
        id, values, language = json.loads(self._file.readline())
        return id, SourceText(values, language)
