"""Finds and opens the inputs, and hands each to the reader of its format."""

import codecs
import gzip
import io
import logging
import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

from enricher.errors import UsageError
from enricher.files.json_documents import json_documents, looks_like_json
from enricher.files.prose import prose_documents
from enricher.files.records import Origin, Record
from enricher.files.tables import table_documents
from enricher.text.fields import encodable
from enricher.types import OnError

logger = logging.getLogger(__name__)

_JSON = (".json", ".jsonl", ".ndjson")
_TABLES = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
_PROSE = (".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml")
_READABLE = (*_JSON, *_TABLES, *_PROSE)
_UNREADABLE = (
    *(".pdf", ".doc", ".docx", ".rtf", ".odt", ".xls", ".xlsx", ".ods", ".ppt", ".pptx"),
    *(".parquet", ".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".png", ".jpg", ".jpeg"),
)
_FORMATS = "text, Markdown, HTML, JSON, JSON Lines, CSV or TSV"
# The most characters of a line that are read at a time.
_PIECE = 1 << 16
# UTF-32 comes first, since one of its marks begins with UTF-16's.
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8": (codecs.BOM_UTF8,),
}


def read_documents(
    paths: Sequence[Path],
    on_error: OnError,
    *,
    encoding: str = "UTF-8",
    fields: Sequence[str] = (),
) -> Iterator[Record]:
    """The documents in files and folders, in order. No path, or "-", is standard input.

    Whatever cannot be read goes to `on_error`, with its file and line, and reading goes on.
    Pass the `fields` that will be read: headers and keys are matched to them in any case, and a
    plain file's text is put in the first.
    """
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise UsageError(
            f"Unknown encoding {encoding!r}. Use a name such as utf-8, cp1252 or utf-16."
        ) from None
    return (
        document
        for path in paths or [Path("-")]
        for file in _files(path, on_error)
        for document in _read(file, Origin(_name(file), encoding, fields, on_error))
    )


def _name(path: Path) -> str:
    return "stdin" if str(path) == "-" else encodable(str(path))


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _files(path: Path, on_error: OnError) -> list[Path]:
    if str(path) == "-" or not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        return [path]
    visible: list[Path] = []
    for folder, folders, names in os.walk(
        path, onerror=lambda error: on_error(f"{error.filename}: {error.strerror}.")
    ):
        folders[:] = filter(_is_visible, folders)
        visible.extend(Path(folder, name) for name in filter(_is_visible, names))
    files = sorted(file for file in visible if _suffix(file) in _READABLE)
    if not files:
        on_error(f"{_name(path)}: this folder holds no {_FORMATS} file.")
    elif others := sorted(set(visible) - set(files)):
        logger.warning(
            "%s: skipped %d file(s) of other kinds, such as %s.",
            _name(path),
            len(others),
            _name(others[0]),
        )
    return files


def _is_visible(name: str) -> bool:
    """Whether a name is neither hidden, nor what Office and macOS leave beside real files."""
    return not name.startswith((".", "~$", "__MACOSX"))


def _read(path: Path, origin: Origin) -> Iterator[Record]:
    suffix = _suffix(path)
    if suffix in _UNREADABLE:
        origin.report(None, f"{suffix} files cannot be read. Save or unpack it as {_FORMATS}.")
        return
    pieces = _pieces(path, origin)
    first = _first_pieces(pieces)
    if first is None:
        return
    head, pieces = "".join(first), chain(first, pieces)
    if not head.strip() and len(head) < _PIECE:
        logger.warning("%s is empty.", origin.name)
    # Binary data, or UTF-16 read as something else: one message says more than one a line.
    if head.count("\0") > len(head) / 10:
        origin.report_encoding(None)
    elif suffix in _TABLES:
        yield from table_documents(pieces, origin, _TABLES[suffix])
    elif suffix in _JSON or (suffix not in _PROSE and looks_like_json(head)):
        yield from json_documents(head, pieces, origin)
    else:
        yield from prose_documents(pieces, origin)


def _first_pieces(pieces: Iterator[str]) -> list[str] | None:
    """Reads enough for two lines that are not blank. None if the file could not be opened."""
    first: list[str] = []
    filled = size = 0
    for piece in pieces:
        first.append(piece if first else piece.removeprefix("\ufeff"))
        filled += bool(first[-1].strip())
        size += len(piece)
        if filled == 2 or size > _PIECE:
            break
    return first or None


def marked_encoding(start: bytes) -> str | None:
    """Returns the encoding that a byte order mark states, if there is one.

    It outranks the caller's encoding, which may be meant for a whole folder.
    """
    return next((name for name, marks in _MARKS.items() if start.startswith(marks)), None)


def _pieces(path: Path, origin: Origin) -> Iterator[str]:
    """The text a line at a time, and a long line in parts. An empty file gives one empty piece."""
    try:
        with ExitStack() as stack:
            raw: Any = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
            )
            if not hasattr(raw, "peek"):
                raw = io.BufferedReader(raw)
                stack.callback(raw.detach)
            if raw.peek(2).startswith(b"\x1f\x8b"):
                raw = stack.enter_context(gzip.GzipFile(fileobj=raw))
            encoding = marked_encoding(raw.peek(4)) or origin.encoding
            text = io.TextIOWrapper(raw, encoding, errors="surrogateescape")
            stack.callback(text.detach)  # standard input is not ours to close
            yield text.readline(_PIECE)
            while piece := text.readline(_PIECE):
                yield piece
    except (EOFError, zlib.error, gzip.BadGzipFile):
        origin.report(None, "the gzip data is damaged or cut short. Copy or compress it again.")
    except OSError as error:
        origin.report(None, f"{error.strerror}. Check the path and its permissions.")
    except UnicodeError:
        origin.report_encoding(None)
