"""Documents from JSON: plain objects, search hits and responses, and bulk requests.

They are streamed, from JSON Lines, arrays or indented JSON.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from enricher.files.records import (
    MAX_RECORD,
    TOO_LONG,
    Origin,
    Record,
    folded,
    read_up_to,
    stated_id,
    whole_lines,
)
from enricher.types import Json

_JSON = re.compile(r'\s*+(?:\{|\[\s*+[{\]"]|\[\[\[|[^\n]*+\n\s*+(?:\{"[^\n]*\}|\[)$)', re.MULTILINE)
_COMMENT = re.compile(r"\s*+(?://|/\*|#|--)")
# How many lines are searched for the start of the JSON below a comment.
_COMMENT_WITHIN = 100
# An array of objects, or an object whose first line leaves it open for the second to go on.
_SPANS_LINES = re.compile(r'\s*+(?:\[(?:\s*+[{\]]|[ \t]*+\n)|\{[^\n]*+(?<!\})\n++[ \t]*+["}])')

# Python's own parser, as it takes the lone surrogates, NaN and raw tabs of real
# exports, and can start in the middle of a buffer.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_BETWEEN = re.compile(r"[\s,\ufeff]*+")
# The fewest characters that are read at a time.
_BLOCK = 1 << 16
# Each parsed value costs up to 250 bytes, whatever its length in the file.
_MAX_VALUES = 1_500_000


def looks_like_json(head: str) -> bool:
    """Whether input with no telling name is JSON. A bad first line does not make it prose."""
    return _JSON.match(head) is not None


def json_documents(head: str, pieces: Iterator[str], origin: Origin) -> Iterator[Record]:
    """Yields the documents. `head` tells the layout, as people give both kinds either suffix."""
    if _COMMENT.match(head):
        head, pieces = _past_comment(pieces, origin)
    values = _streamed_values if _SPANS_LINES.match(head) else _line_values
    last_line = on_line = 0
    bulk_id, bulk_line = None, 0
    for line, value in values(pieces, origin):
        if (action := _bulk_action(value)) is not None:
            bulk_id, bulk_line = stated_id(action), line + 1
            continue
        for record in _records(value):
            if not isinstance(record, dict):
                origin.report(line, 'not a JSON object. Write a document as {"text": "..."}.')
                continue
            on_line, last_line = on_line + 1 if line == last_line else 1, line
            place = f"{origin.name}:{line}" + (f"#{on_line}" if on_line > 1 else "")
            outer_id = bulk_id if line == bulk_line else None
            if isinstance(source := record.get("_source"), dict):
                outer_id, record = stated_id(record), source
            record = _respelled(record, origin)
            yield Record(outer_id or stated_id(record) or place, record)


def _past_comment(pieces: Iterator[str], origin: Origin) -> tuple[str, Iterator[str]]:
    """Reports the lines above the JSON once, and returns the head and pieces with those blank."""
    top = list(islice(pieces, _COMMENT_WITHIN))
    start = next((at for at, line in enumerate(top) if line.lstrip().startswith(("[", "{"))), 0)
    if start:
        first = next(at for at, line in enumerate(top, 1) if line.strip())
        origin.report(first, "JSON has no comments. Remove what stands above the documents.")
        top[:start] = ["\n" * line.endswith("\n") for line in top[:start]]
    return "".join(top), chain(top, pieces)


def _respelled(record: Json, origin: Origin) -> Json:
    """Gives `Title` the name `title`, as in a table, unless the record has that too."""
    names = {key: origin.spellings.get(folded(key), key) for key in record}
    wanted = {name: key for key, name in names.items() if name not in record}
    return {names[key] if wanted.get(names[key]) == key else key: record[key] for key in record}


def _bulk_action(value: Any) -> Json | None:
    if not isinstance(value, dict) or len(value) != 1:
        return None
    action = value.get("index", value.get("create"))
    is_action = isinstance(action, dict) and (not action or "_id" in action or "_index" in action)
    return action if is_action else None


def _records(value: Any) -> list[Any]:
    """The hits of a search response, the documents of an API request, or the value alone."""
    if isinstance(value, dict):
        hits = value.get("hits")
        if isinstance(hits, dict) and isinstance(found := hits.get("hits"), list):
            return found
        if len(value) == 1 and isinstance(found := value.get("documents", value.get("docs")), list):
            return found
    return [value]


def _line_values(pieces: Iterator[str], origin: Origin) -> Iterator[tuple[int, Any]]:
    """Yields the value on each line, with the line's number."""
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


def _streamed_values(pieces: Iterator[str], origin: Origin) -> Iterator[tuple[int, Any]]:
    """Yields values that may span lines, with their lines. An outer array gives its items."""
    buffer = _Buffer(pieces)
    in_array = False
    while first := buffer.next_character():
        if first == ("]" if in_array else "["):
            in_array = not in_array
            buffer.advance(buffer.start + 1)
            continue
        line = buffer.line
        try:
            value, written = buffer.value()
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError):
                line += buffer.text.count("\n", buffer.start, error.pos)
            if buffer.skip_record():
                origin.report(line, _problem(error))
                continue
            origin.report(line, f"{_problem(error)} Nothing after it was read.")
            return
        if origin.decoded(written, line):
            yield line, value
    if in_array:
        origin.report(buffer.line, "the array is never closed. Check that the file is complete.")


class _Buffer:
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
            behind = min(self.start, 80)  # enough to see the indentation
            self.text, self.start = self.text[self.start - behind :] + more, behind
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
