"""What every format's reader shares: the document, its id, and a file's bounded lines."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from enricher.text.fields import DEFAULT_FIELDS, encodable
from enricher.types import Json, OnError

# Far past the length at which text is cut, yet small enough to parse in a few hundred MB.
MAX_RECORD = 32_000_000
TOO_LONG = f"longer than {MAX_RECORD:,} characters. Split or shorten it."
# Files are decoded with "surrogateescape", so that a bad byte costs its record and not the file.
BAD_BYTE = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class Record:
    """A document read from a file. A table's row knows its `line`."""

    id: str
    source: Json
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Origin:
    """The file being read. `fields` are the names that the caller will look for."""

    name: str
    encoding: str
    fields: Sequence[str]
    on_error: OnError

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The names that matter, by their `folded` forms."""
        return {folded(name): name for name in ("id", "_id", *DEFAULT_FIELDS, *self.fields)}

    def report(self, line: int | None, problem: str) -> None:
        self.on_error(f"{self.name}:{line}: {problem}" if line else f"{self.name}: {problem}")

    def report_encoding(self, line: int | None) -> None:
        self.report(
            line,
            f"not {self.encoding} text. Save the file as UTF-8, or name its encoding, "
            "such as --encoding cp1252 or --encoding utf-16-le.",
        )

    def decoded(self, text: str, line: int) -> bool:
        """Whether `text`, which starts on `line`, has no bad byte. Reports the first one."""
        bad = None if text.isascii() else BAD_BYTE.search(text)
        if bad:
            self.report_encoding(line + text.count("\n", 0, bad.start()))
        return bad is None


def folded(name: str) -> str:
    """A column's or key's name, whatever its case and spacing."""
    return "_".join(name.lower().split())


def stated_id(record: Mapping[str, Any], names: Sequence[str] = ("id", "_id")) -> str | None:
    """The first of `names` that holds a string or a number, as a string."""
    for name in names:
        value = record.get(name)
        if isinstance(value, dict):
            value = value.get("$oid")  # as MongoDB exports it
        if isinstance(value, str | int | float) and str(value).strip():
            return encodable(str(value))
    return None


def whole_lines(pieces: Iterable[str], origin: Origin) -> Iterator[tuple[int, str]]:
    """Numbered lines from pieces that each end at or before a line end. Skips oversized ones."""
    number, size = 1, 0
    held: list[str] = []

    def finished() -> Iterator[tuple[int, str]]:
        line = "".join(held)
        held.clear()
        if size > MAX_RECORD:
            origin.report(number, f"this line is {TOO_LONG}")
        elif line:
            # Files joined with `cat` keep their byte order marks.
            yield number, line.lstrip("\ufeff")

    for piece in pieces:
        size += len(piece)
        if size <= MAX_RECORD:
            held.append(piece)
        if piece.endswith("\n"):
            yield from finished()
            number, size = number + 1, 0
    yield from finished()


def read_up_to(pieces: Iterator[str], size: int) -> str:
    """The next pieces, joined, until they hold `size` characters or run out."""
    held = []
    for piece in pieces:
        held.append(piece)
        size -= len(piece)
        if size <= 0:
            break
    return "".join(held)
