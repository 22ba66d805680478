"""An Excel workbook's table, as the lines that a tab-separated file of it would have."""

import csv
import io
import re
import warnings
from collections.abc import Callable
from datetime import date, time, timedelta
from typing import Any
from zipfile import ZipFile

from enricher.files.records import folded
from enricher.files.spreadsheets import UNKNOWN
from enricher.files.tables import HEADER_WITHIN

_MOST_UNPACKED = 100_000_000
_MOST_CELLS = 5_000_000
# A number format that only pads with zeros, as for the codes 007 and 250.10.
_PADDED = re.compile(r"0+(?:\.(0+))?")


def sheet_lines(data: bytes, is_needed: Callable[[str], bool]) -> list[str]:
    """A line for each row of the one visible sheet that has a column which `is_needed`."""
    sheets = [
        each
        for each in _workbook(data, with_results=False).worksheets
        if each.sheet_state == "visible" and any(cell.value is not None for cell in _cells(each))
    ]
    sheets = [each for each in sheets if _has_column(each, is_needed)] or sheets[:1]
    if len(sheets) > 1:
        raise ValueError(
            f"the sheets {', '.join(repr(each.title) for each in sheets):.200} could be meant. "
            "Hide or delete all but one, or copy their rows into one."
        )
    if not sheets:
        return []
    (sheet,) = sheets
    if formulas := [cell.coordinate for cell in _cells(sheet) if cell.data_type == "f"]:
        sheet = _workbook(data, with_results=True)[sheet.title]
    rows = [list(map(_text, row)) for row in sheet.iter_rows()]
    for cell in map(sheet.__getitem__, formulas):
        if cell.value is None and cell.data_type == "n":
            rows[cell.row - 1][cell.column - 1] = _unknown(
                cell, "a formula with no result. Open the file in a spreadsheet, and save it."
            )
    # A cell that is merged down a column holds for each of its rows.
    for merged in sheet.merged_cells.ranges:
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return list(map(_line, rows))


def _workbook(data: bytes, with_results: bool) -> Any:
    import openpyxl  # It is slow to import.

    try:
        size = sum(each.file_size for each in ZipFile(io.BytesIO(data)).infolist())
        if size <= _MOST_UNPACKED:
            with warnings.catch_warnings(action="ignore"):  # They are about styles and add-ins.
                return openpyxl.load_workbook(io.BytesIO(data), data_only=with_results)
    except Exception:  # A damaged file raises whatever the part of it that is being parsed does.
        raise ValueError(
            "this is no .xlsx workbook, or it is damaged or has a password. "
            "Save it again as an Excel workbook (.xlsx) or as CSV UTF-8."
        ) from None
    raise ValueError(f"it unpacks to over {_MOST_UNPACKED // 10**6} MB. Save only the one table.")


def _cells(sheet: Any, rows: int | None = None) -> list[Any]:
    if sheet.max_row * sheet.max_column > _MOST_CELLS:
        raise ValueError(
            f"the sheet {sheet.title!r} spans {sheet.dimensions}, which is too many cells. "
            "Delete the rows and columns beyond the table."
        )
    return [cell for row in sheet.iter_rows(max_row=rows) for cell in row]


def _has_column(sheet: Any, is_needed: Callable[[str], bool]) -> bool:
    top = _cells(sheet, min(HEADER_WITHIN, sheet.max_row))
    return any(isinstance(cell.value, str) and is_needed(folded(cell.value)) for cell in top)


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if cell.data_type == "e":
        return _unknown(cell, f"the error {value}. Mend it, or type its text again after a '.")
    if isinstance(value, date | time | timedelta):
        return _unknown(cell, "a date, so its text is lost. Type it again after a '.")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        padded = _PADDED.fullmatch(cell.number_format)
        return format(value, f"0{len(padded[0])}.{len(padded[1] or '')}f" if padded else ".15g")
    return "" if value is None else str(unescape(value))


def _unknown(cell: Any, what: str) -> str:
    return f"{UNKNOWN}cell {cell.coordinate} holds {what}"


def _line(cells: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
