"""Reads back the table that `taxonomy_export` wrote, which an editor may have changed."""

import re
from collections.abc import Iterator, Sequence
from statistics import mode
from urllib.parse import unquote

from enricher.files.concept_tables import ids_by_name, parent_ids, warn_of_columns
from enricher.files.exported_cells import (
    CUES,
    LANGUAGE,
    WEIGHT,
    parts,
    read_cues,
    read_weight,
    unguarded,
)
from enricher.files.records import Record
from enricher.files.spreadsheets import known
from enricher.languages.codes import language_code
from enricher.subjects.concepts import PREFERRED, Concept, Label

# The column of each kind of label, in the order of the kinds. A language's code may follow.
LABEL_COLUMNS = ("label", "synonyms", "hidden")
_LABEL_COLUMN = re.compile(rf"({'|'.join(LABEL_COLUMNS)})(?:_([a-z]{{2,3}})|@(.+))?")
_OTHER_COLUMNS = ("id", "parent", WEIGHT, CUES, LANGUAGE)


def is_exported(rows: Sequence[Record]) -> bool:
    """Whether a table is ours: it has two of our three columns, as an editor may delete one."""
    return bool(rows) and len(rows[0].source.keys() & {WEIGHT, CUES, LANGUAGE}) > 1


def exported_concepts(rows: Sequence[Record], name: str) -> tuple[list[tuple[str, Concept]], str]:
    """Returns the concepts, and the language that the table gives to labels that state none."""
    columns = (each for each in rows[0].source if each not in _OTHER_COLUMNS)
    warn_of_columns([each for each in columns if not _LABEL_COLUMN.fullmatch(each)], name)
    concepts = list(map(_concept, rows))
    ids = ids_by_name(concepts)
    placed = []
    for row, concept in zip(rows, concepts, strict=True):
        named = parts(_cell(row, "parent"))
        parents = [id for each in named for id in parent_ids(each, ids, row.line) or [each]]
        placed.append((f"line {row.line}", concept._replace(parents=parents)))
    return placed, mode([cell for row in rows if (cell := _cell(row, LANGUAGE))] or [""])


def _concept(row: Record) -> Concept:
    labels, place = sorted(_labels(row)), f"line {row.line}"
    id, *_ = *parts(_cell(row, "id"), ""), *(each.text for each in labels), ""
    weight, cues = read_weight(_cell(row, WEIGHT), place), read_cues(_cell(row, CUES), place)
    return Concept(id, labels, (), weight, cues)


def _labels(row: Record) -> Iterator[Label]:
    for found in filter(None, map(_LABEL_COLUMN.fullmatch, row.source)):
        kind = LABEL_COLUMNS.index(found[1])
        language = language_code(found[2]) if found[2] else unquote(found[3] or "")
        cell = _cell(row, found[0])
        for text in parts(cell, "|") if kind == PREFERRED else parts(cell):
            yield Label(kind, language or found[2] or "", text)


def _cell(row: Record, column: str) -> str:
    value = row.source.get(column, "")
    if not isinstance(value, str):
        raise ValueError(f"several columns are named {column}. Keep one.")
    return unguarded(known(value))
