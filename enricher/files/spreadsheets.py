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
# In order of trust. Code pages cannot be told apart, so only the commonest is taken.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", _WINDOWS]
# The share of unlikely characters above which the library takes a text for garbled.
_GARBLED = 0.2
_ACCENTED_WORD = re.compile(r"(?<!\w)[A-Za-z]*+[^\x00-\x7f]\w*")
_EXAMPLES = 5


def text_of(data: bytes, name: str) -> str:
    """The text of a file in Unicode, or as Excel saves CSV on Windows in western countries."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1000, preemptive_behaviour=False)
    found = next(
        (each for e in _ENCODINGS for each in matches if e in each.could_be_from_charset), None
    )
    if found is None or "\0" in (text := str(found).removeprefix("\ufeff")):
        raise ValueError(f"this is not text in an encoding that can be told. {_REMEDY}")
    if found.encoding == _WINDOWS and (words := list(dict.fromkeys(_ACCENTED_WORD.findall(text)))):
        reading = f"As Western European text it has {', '.join(map(repr, words[:_EXAMPLES])):.200}"
        if found.chaos > _GARBLED:
            raise ValueError(f"it does not say which encoding it has. {reading}. {_REMEDY}")
        log.warning(
            "%s does not say which encoding it has. %s. If that is not right: %s",
            *(name, reading, _REMEDY),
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
