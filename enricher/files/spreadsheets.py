"""The tables that editors keep in spreadsheets, as they are saved as text."""

import io
import logging
import re
from collections.abc import Callable, Sequence
from pathlib import PurePath

from enricher.files.records import Origin, Record
from enricher.files.tables import table_documents

log = logging.getLogger(__name__)

WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# It begins a workbook's cell whose text is not known, and the reason follows.
UNKNOWN = "\0"
_REMEDY = "Save it as UTF-8; a spreadsheet, as CSV UTF-8 or .xlsx."
_WINDOWS = "cp1252"
# Code pages cannot be told apart, so only the commonest is offered beside Unicode.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", _WINDOWS]
_WORD = re.compile(r'[^\t\n\r ",;|]+')
_EXAMPLES = 5


def text_of(data: bytes, name: str) -> str:
    """The text of a file in Unicode, or as Excel saves CSV on Windows in western countries."""
    from charset_normalizer import from_bytes

    # Given no sample to judge, the library takes Unicode wherever that is valid. A list of labels
    # is not prose, and judged as prose a correct one can look garbled.
    found = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if found is None or "\0" in (text := str(found).removeprefix("\ufeff")):
        raise ValueError(f"this is not text in UTF-8, Unicode Text or Windows-1252. {_REMEDY}")
    if found.encoding == _WINDOWS:
        words = dict.fromkeys(each for each in _WORD.findall(text) if not each.isascii())
        log.warning(
            "%s does not say which encoding it has. Read as Windows-1252, it has %s. "
            "If that is not right: %s",
            *(name, ", ".join(repr(each[:40]) for each in list(words)[:_EXAMPLES]), _REMEDY),
        )
    return text


def lines_of(text: str) -> list[str]:
    return io.StringIO(text, newline=None).readlines()


def is_filled(line: str) -> bool:
    return bool(line.strip(',;\t" \n'))


def table_rows(
    lines: Sequence[str], name: str, usual: Sequence[str], is_read: Callable[[str], bool]
) -> list[Record]:
    """The rows below a header that has some of the `usual` columns. A bad one raises ValueError."""

    def refuse(problem: str) -> None:
        raise ValueError(f"line {problem.removeprefix(':')}")

    delimiter = "\t" if PurePath(name).suffix.lower() in (".tsv", ".xlsx") else ","
    rows = list(table_documents(iter(lines), Origin("", "UTF-8", usual, refuse), delimiter))
    for row in rows:
        for column, value in row.source.items():
            if is_read(column):
                for cell in [value] if isinstance(value, str) else value:
                    known(cell)
    return rows


def known(cell: str) -> str:
    """A cell's text. Raises ValueError if the workbook has lost it."""
    if cell.startswith(UNKNOWN):
        raise ValueError(cell.removeprefix(UNKNOWN))
    return cell
