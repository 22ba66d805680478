"""A vocabulary as a table with a row for each entry: its kind, its phrase, and what it becomes."""

import csv
import io
import re
from collections.abc import Sequence

from enricher.errors import UsageError
from enricher.files.records import Record, folded
from enricher.files.spreadsheets import table_rows
from enricher.keys.vocabulary.edits import KINDS, Entry, entries, vocabulary_of
from enricher.options import Vocabulary

COLUMNS = Entry._fields
_OTHER_NAMES = {"synonym": "merge", "synonyms": "merge", "labels": "label"}
# A spreadsheet would run such a cell as a formula, unless an apostrophe stands before it.
_FORMULA = re.compile(r"'*[=+\-@]")


def table_vocabulary(lines: Sequence[str], name: str) -> Vocabulary:
    """The vocabulary in a table's lines. Raises ValueError, which names the line."""
    rows = table_rows(lines, name, COLUMNS, COLUMNS.__contains__)
    header = rows[0].source if rows else map(folded, re.findall(r"\w+", "".join(lines)))
    if not {"kind", "phrase"}.issubset(header):
        raise ValueError(
            f"it needs the columns kind and phrase. Begin with the header {','.join(COLUMNS)} "
            "and rows such as: merge,Lib Dem,Liberal Democrat"
        )
    listed = list(map(_entry, rows))
    first: dict[tuple[str, str], tuple[Entry, int]] = {}
    for entry, row in zip(listed, rows, strict=True):
        other, line = first.setdefault((entry.kind, entry.phrase), (entry, row.line))
        if other.into != entry.into:
            raise ValueError(
                f"line {row.line}: {entry.phrase!r} becomes {entry.into!r}, "
                f"but {other.into!r} on line {line}. Keep one."
            )
    return vocabulary_of(listed)


def vocabulary_csv(vocabulary: Vocabulary) -> str:
    """The table that `table_vocabulary` reads, with no cell that a spreadsheet would run."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for entry in entries(vocabulary):
        cells = (" ".join(cell.split()) for cell in entry)
        writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
    return text.getvalue()


def _entry(row: Record) -> Entry:
    kind, phrase, into = (_cell(row, column) for column in COLUMNS)
    kind = _OTHER_NAMES.get(kind.lower(), kind.lower())
    problem = None
    if kind not in KINDS:
        problem = f"{kind!r:.40} is no kind of entry. Use one of: {', '.join(KINDS)}."
    elif kind in ("merge", "label") and not into:
        problem = f"a {kind} needs the column into. Write there what {phrase!r:.60} becomes."
    elif kind not in ("merge", "label") and into:
        problem = f"only a merge or a label takes the column into. Give {into!r:.60} its own row."
    else:
        try:
            vocabulary_of([Entry(kind, phrase, into)])
        except UsageError as error:
            problem = str(error)
    if problem:
        raise ValueError(f"line {row.line}: {problem}")
    return Entry(kind, phrase, into)


def _cell(row: Record, column: str) -> str:
    value = row.source.get(column, "")
    if not isinstance(value, str):
        raise ValueError(f"several columns are named {column}. Keep one.")
    text = " ".join(value.split())
    return text.removeprefix("'") if _FORMULA.match(text) else text
