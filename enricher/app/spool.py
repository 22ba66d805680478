"""A copy of the input on disk, for work that reads it more than once."""

import json
import tempfile
from array import array
from collections.abc import Iterable, Iterator

from enricher.enrichment.enrich import LEARNT_FROM, sampled
from enricher.enrichment.tagging_config import SourceText
from enricher.errors import EnricherError

Named = tuple[str, SourceText]


class Spool:
    """Texts with their ids. Read it by one iterator at a time."""

    def __init__(self, texts: Iterable[Named]) -> None:
        self._starts = array("q")
        # The places of the texts that have people's tags.
        self._tagged = array("q")
        try:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            for id, text in texts:
                self._starts.append(self._file.tell())
                strings = text.strings if text.origins else ()  # Only offsets need them.
                parts = text.values, text.language, strings, text.tags, text.origins
                line = json.dumps([id, *parts])
                self._file.write(line.encode() + b"\n")
                if text.tags:
                    self._tagged.append(len(self._starts) - 1)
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
        """Yields the texts to learn from. Up to half are drawn from those that have tags."""
        places = sampled(range(len(self)))
        if self._tagged and len(self) > LEARNT_FROM:
            both = dict.fromkeys(sampled(self._tagged)[: LEARNT_FROM // 2] + places)
            places = sampled(list(both)[:LEARNT_FROM])
        return (self._read(self._starts[place])[1] for place in places)

    @property
    def has_tags(self) -> bool:
        return bool(self._tagged)

    def _read(self, start: int) -> Named:
        self._file.seek(start)
        id, *parts = json.loads(self._file.readline())
        return id, SourceText(*parts)
