"""Documents from CSV and TSV, one a row."""

import csv
import logging
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from enricher.files.records import (
    MAX_RECORD,
    TOO_LONG,
    Origin,
    Record,
    folded,
    stated_id,
    whole_lines,
)
from enricher.text.fields import DEFAULT_FIELDS
from enricher.types import Json

logger = logging.getLogger(__name__)

_DELIMITERS = ",;\t|"
# A table of one column has none, and its commas are text.
_NO_DELIMITER = "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)
# The header is looked for in this many first lines.
HEADER_WITHIN = 20
_MAX_CELLS = 2_000_000
_QUOTES = 'Close the quoted cell, and write a quote inside it as "".'


def table_documents(pieces: Iterator[str], origin: Origin, usual: str) -> Iterator[Record]:
    """Yields a document for each row. `usual` is the delimiter that the file's name suggests."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = whole_lines(pieces, origin)
    top = _first_lines(lines)
    delimiters = usual + _DELIMITERS
    if top and (declared := _DECLARED.match(top[0][1].strip("\n "))):
        delimiters, top = declared[1], top[1:]
    if not top:
        return
    spelling = origin.spellings
    start, delimiter = _find_header([line for _, line in top], delimiters, spelling)
    if any(line.strip(_DELIMITERS + ' "\n') for _, line in top[:start]):
        logger.warning("%s: skipped what is above the header, line %d.", origin.name, top[start][0])
    sources = origin.fields or DEFAULT_FIELDS
    header: list[str] | None = None
    for number, cells in _rows(chain(top[start:], lines), delimiter, origin):
        if header is None:
            header = cells
            names = [spelling.get(name, name) for name in map(folded, cells)]
            read = [place for place, name in enumerate(names) if name in sources]
        elif read and len(cells) <= read[0]:
            origin.report(
                number,
                f"this row ends before the column {names[read[0]]!r}. Complete or remove it.",
            )
        elif any(map(str.strip, cells[len(header) :])):
            origin.report(
                number,
                f"{len(cells)} cells, but the header has {len(header)}. "
                f"Put quotes round a cell that holds {delimiter!r}.",
            )
        elif cells != header:  # joined files repeat it
            source = _source(names, cells)
            yield Record(stated_id(source) or f"{origin.name}:{number}", source, number)


def _first_lines(lines: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
    top: list[tuple[int, str]] = []
    for number, line in lines:
        if top or line.strip():
            top.append((number, line))
        if len(top) == HEADER_WITHIN or len(line) > MAX_RECORD // HEADER_WITHIN:
            break
    return top


def _find_header(top: Sequence[str], delimiters: str, known: dict[str, str]) -> tuple[int, str]:
    """The header's place and the delimiter. Spreadsheets often have a title above the header."""
    best, header = (0, 0), (0, delimiters[0])
    for delimiter in delimiters:
        widest = 0
        for place, line in enumerate(top):
            # A workbook's row may have line breaks inside it.
            start = line[:100_000].replace("\n", " ")
            cells = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True), [])
            filled = [name for name in map(folded, cells) if name]
            named = len(known.keys() & filled)
            # Only the first row, or one wider than all above it, can be the header. A row that
            # names no known column never displaces one that does.
            if len(filled) > widest and (named, len(filled)) > best and (named or not widest):
                best = (named, len(filled))
                header = (place, delimiter if len(cells) > 1 else _NO_DELIMITER)
            widest = max(widest, len(filled))
    return header


def _rows(
    lines: Iterator[tuple[int, str]], delimiter: str, origin: Origin
) -> Iterator[tuple[int, list[str]]]:
    """Rows that are not empty. After a stray quote, the lines it swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    # Bounded, or a file with a stray quote on every line would take quadratic time.
    allowance = MAX_RECORD

    def feed() -> Iterator[str]:
        size = delimiters = 0
        while entry := (again.popleft() if again else next(lines, None)):
            taken.append(entry)
            size += len(entry[1])
            delimiters += entry[1].count(delimiter)
            if size > MAX_RECORD or delimiters + len(taken) > _MAX_CELLS:
                raise OverflowError
            yield entry[1]

    while True:
        taken.clear()
        try:
            cells = next(
                csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
            )
        except StopIteration:
            return
        except (csv.Error, OverflowError) as error:
            number, line = taken[0]
            allowance -= sum(len(text) + 10 for _, text in islice(taken, 1, None))
            if allowance < 0:
                origin.report(number, f"a quote is never closed, so reading stops here. {_QUOTES}")
                return
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            if isinstance(error, OverflowError):
                origin.report(number, f"this row has millions of cells, or is {TOO_LONG}")
                continue
            if delimiter not in ("\t", _NO_DELIMITER):
                origin.report(number, f"a quote is out of place. {_QUOTES}")
                continue
            # Most programs write TSV with no quoting, so there a quote can be plain text.
            cells = line.rstrip("\n").split(delimiter)
        decoded = all(origin.decoded(text, number) for number, text in taken)
        if decoded and any(map(str.strip, cells)):
            yield taken[0][0], cells


def _source(names: Sequence[str], cells: Sequence[str]) -> Json:
    """Makes a row's source. Columns that share a name become a list; missing cells are empty."""
    columns: dict[str, list[str]] = {}
    for place, name in enumerate(names):
        if name:
            columns.setdefault(name, []).append(cells[place].strip() if place < len(cells) else "")
    return {name: values[0] if len(values) == 1 else values for name, values in columns.items()}
