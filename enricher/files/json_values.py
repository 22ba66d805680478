"""JSON values with their line numbers, streamed from JSON Lines, arrays and indented JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

from enricher.files.records import MAX_RECORD, TOO_LONG, Origin, read_up_to, whole_lines

# Python's own parser, as it takes the lone surrogates, NaN and raw tabs of real
# exports, and can start in the middle of a buffer.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_BETWEEN = re.compile(r"[\s,\ufeff]*+")
_BLOCK = 1 << 16
# Each parsed value costs up to 250 bytes, whatever its length in the file.
_MAX_VALUES = 1_500_000


def line_values(pieces: Iterator[str], origin: Origin) -> Iterator[tuple[int, Any]]:
    """One value a line."""
    for number, line in whole_lines(pieces, origin):
        if not line or line.isspace() or not origin.decoded(line, number):
            continue
        try:
            _check_size(line)
            value = _DECODER.decode(line.rstrip("\n"))
        except (ValueError, RecursionError) as error:
            origin.report(number, _problem(error))
        else:
            yield number, value


def streamed_values(pieces: Iterator[str], origin: Origin) -> Iterator[tuple[int, Any]]:
    """Values that may span lines, one after another. An outer array gives its items."""
    window = _Window(pieces)
    in_array = False
    while first := window.next_character():
        if first == ("]" if in_array else "["):
            in_array = not in_array
            window.advance(window.start + 1)
            continue
        line = window.line
        try:
            value, written = window.value()
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError):
                line += window.text.count("\n", window.start, error.pos)
            if window.skip_record():
                origin.report(line, _problem(error))
                continue
            origin.report(line, f"{_problem(error)} Nothing after it was read.")
            return
        if origin.decoded(written, line):
            yield line, value
    if in_array:
        origin.report(window.line, "the array is never closed. Check that the file is complete.")


class _Window:
    """The part of the file in memory. `start` is the first unread character, on `line`."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self.text = ""
        self.start = 0
        self.line = 1

    def advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.start, to)
        self.start = to

    def next_character(self) -> str:
        """Moves to the next value or bracket; "" at the end."""
        while True:
            between = _BETWEEN.match(self.text, self.start)
            self.advance(between.end() if between else self.start)
            if self.start < len(self.text) or not self._extend():
                return self.text[self.start : self.start + 1]

    def value(self) -> tuple[Any, str]:
        """The next value, and its text."""
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.start)
            except json.JSONDecodeError as error:
                ran_out = error.pos > len(self.text) - 16 or error.msg.startswith("Unterminated")
                if not ran_out or not self._extend():
                    raise
                _check_size(self.text)
            else:
                written = self.text[self.start : end]
                self.advance(end)
                return value, written

    def skip_record(self) -> bool:
        """Moves to the next object that opens a line at this one's indentation, if there is one."""
        before = self.text[max(self.start - 80, 0) : self.start]
        indent = before[len(before.rstrip(" \t")) :]
        opening = f"\n{indent}{{"
        while (found := self.text.find(opening, self.start)) < 0:
            self.advance(max(self.start, len(self.text) - len(opening)))
            if not self._extend():
                return False
        self.advance(found + 1)
        return True

    def _extend(self) -> bool:
        """Doubles what is unread, so that a long value is parsed only a few times."""
        unread = len(self.text) - self.start
        if unread > MAX_RECORD:
            raise _OversizedError(f"this value is {TOO_LONG}")
        more = read_up_to(self._pieces, max(min(unread, MAX_RECORD - unread), _BLOCK))
        if more:
            kept = min(self.start, 80)  # enough to see the indentation
            self.text, self.start = self.text[self.start - kept :] + more, kept
        return bool(more)


class _OversizedError(ValueError):
    pass


def _check_size(text: str) -> None:
    if len(text) > _MAX_VALUES and sum(map(text.count, ",[{")) > _MAX_VALUES:
        raise _OversizedError(
            f"this record holds over {_MAX_VALUES:,} values. Write one document a line."
        )


def _problem(error: ValueError | RecursionError) -> str:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
        where = repr(found) if found else "the end"
        return f"not valid JSON ({cause}, at {where}). Mend or remove this record."
    if isinstance(error, _OversizedError):
        return str(error)
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply. Flatten or remove this record."
    return "a number has thousands of digits. Put it in quotes."
