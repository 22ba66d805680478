"""Concepts from a spreadsheet of id, label, synonyms and parent, and from Annif's TSV."""

import csv
import logging
import re
from collections.abc import Iterator, Sequence
from functools import cache

from enricher.files.records import Record
from enricher.files.spreadsheets import is_filled, known, table_rows
from enricher.languages.codes import language_code
from enricher.subjects.concepts import ALTERNATIVE, HIDDEN, PREFERRED, Concept, Label
from enricher.types import Json

log = logging.getLogger(__name__)

ANNIF_LINE = re.compile(r'[ "]*<?([a-zA-Z][\w+.-]*:[^\s<>"]+|(?<=<)[^\s<>]+)>?[ "]*\t')
_NAMING = "(label|name|term)"
_COLUMNS: dict[int | str, str] = {
    "id": "id|uri|identifier|code|(concept|term|subject)_?(id|code|uri)",
    PREFERRED: f"(pref|preferred)?_?{_NAMING}",
    ALTERNATIVE: f"(synonyme?|alias(es)?|(alt|alternate|alternative)_?{_NAMING})s?|used_for",
    HIDDEN: f"hidden(_?{_NAMING}s?)?",
    "parent": f"(parent|broader)s?(_?(id|code|uri|concept|{_NAMING})s?)?",
}
# The commonest names of columns, by which the header is found.
_USUAL = (
    "id uri identifier code concept_id term_id label preflabel pref_label preferred_label name "
    "term synonyms alt_labels parent parent_id broader"
)
# Of several columns that could give an id or a parent, the one that ends in the earliest counts.
_ENDINGS = ("ids?|identifier", "uris?", "parents?|broader", "codes?", "")
_IN_LANGUAGE = re.compile(r"(.+?)[_@(-]+([a-z]{2,3})(?:[_-][a-z]{2})?\)?")
# How a database writes that there is none.
_NO_PARENT = ("0", "null", "\\n")
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
_BETWEEN = re.compile(r"[;|\n]")


def annif_concepts(lines: Sequence[str]) -> Iterator[tuple[str, Concept]]:
    for number, line in enumerate(lines, 1):
        if found := ANNIF_LINE.match(line):
            cells = next(csv.reader([line[found.end() :]], delimiter="\t"), None) or [""]
            label = " ".join(known(cells[0]).split())
            yield f"line {number}", Concept(found[1], [Label(PREFERRED, "", label)] * bool(label))
        elif is_filled(line):
            raise ValueError(f"line {number}: expected <URI>, a tab and a label, as in the first.")


def table_concepts(lines: Sequence[str], name: str) -> list[tuple[str, Concept]]:
    rows = table_rows(lines, name, _USUAL.split(), lambda column: _role(column)[0] is not None)
    if rows and not any(map(is_label_column, rows[0].source)):
        raise ValueError(
            f"no column is named label; it has {', '.join(rows[0].source):.200}. "
            "Begin with a header such as: id,label,synonyms,parent"
        )
    if unread := [each for row in rows[:1] for each in row.source if _role(each)[0] is None]:
        log.warning(
            "Taxonomy %s: left out the columns %.200s. "
            "Those that are read are id, label, synonyms, hidden and parent.",
            *(name, ", ".join(map(repr, unread))),
        )
    # A comma divides synonyms only in a file that has no surer mark, since a name may hold one.
    has_marks = any(
        _BETWEEN.search(cell) for row in rows for _, cell in _cells(row.source, ALTERNATIVE)
    )
    between = _BETWEEN if has_marks else re.compile(",")
    concepts = [_concept(row, between) for row in rows]
    whole = [_WHOLE_NUMBER.sub(r"\1", each.id) for each in concepts]
    # Beside 250 or 250.1, 250.0 is a code, and no number that a program has respelt.
    if all(map(str.isdigit, whole)) and len({*whole}) == len({each.id for each in concepts}):
        concepts = [each._replace(id=id) for each, id in zip(concepts, whole, strict=True)]
    ids: dict[str, list[str]] = {}
    for each in concepts:
        for label in {e.text.casefold() for e in each.labels if e.kind == PREFERRED}:
            ids.setdefault(label, []).append(each.id)
    ids |= {each.id: [each.id] for each in concepts}
    return [
        (f"line {row.line}", each._replace(parents=list(_parents(row, ids))))
        for row, each in zip(rows, concepts, strict=True)
    ]


def is_label_column(column: str) -> bool:
    return _role(column)[0] == PREFERRED


@cache
def _role(column: str) -> tuple[int | str | None, str]:
    """What a column holds, and in which language."""
    column = re.sub(r"_?\(s\)", "", column.removeprefix("skos:")).rstrip("0123456789_")
    found = _IN_LANGUAGE.fullmatch(column)
    for name, language in (
        (column, ""),
        (found[1], language_code(found[2])) if found else ("", None),
    ):
        for role, pattern in _COLUMNS.items():
            if language is not None and re.fullmatch(pattern, name):
                return role, language
    return None, ""


def _cells(source: Json, wanted: int | str) -> Iterator[tuple[str, str]]:
    for column, value in source.items():
        role, language = _role(column)
        for cell in ([value] if isinstance(value, str) else value) if role == wanted else ():
            yield from [(language, cell)] * bool(cell)


def _surest(row: Record, role: str) -> list[str]:
    """Returns the cells that give a row's id or parents, from the surest kind of column.

    A table may name a parent both by its id and by its label.
    """
    for ending in _ENDINGS:
        columns = {k: v for k, v in row.source.items() if re.search(rf"({ending})[\d_]*$", k)}
        if cells := [cell for _, cell in _cells(columns, role)]:
            return cells
    return []


def _concept(row: Record, between: re.Pattern[str]) -> Concept:
    labels = [
        Label(kind, language, text)
        for kind in (PREFERRED, ALTERNATIVE, HIDDEN)
        for language, cell in _cells(row.source, kind)
        for part in (between.split(cell) if kind else [cell])
        if (text := " ".join(part.split()))
    ]
    if not labels or labels[0].kind != PREFERRED:
        raise ValueError(f"line {row.line}: it has no label. Give it one, or remove the row.")
    id = next(iter(_surest(row, "id")), labels[0].text)
    return Concept(_plain_id(id), labels)


def _plain_id(text: str) -> str:
    return text.removeprefix("<").removesuffix(">")


def _parents(row: Record, ids: dict[str, list[str]]) -> Iterator[str]:
    """Yields a row's parents, which it may name by id or by label."""

    def meant(text: str) -> list[str]:
        # A program that takes a column with gaps for numbers writes 12 as 12.0.
        spellings = (_plain_id(text), _WHOLE_NUMBER.sub(r"\1", text), text.casefold())
        return next((ids[each] for each in spellings if each in ids), [])

    for cell in _surest(row, "parent"):
        parts = [cell] if meant(cell) else _BETWEEN.split(cell)
        for part in (
            p.strip()
            for each in parts
            for p in ([each] if meant(each.strip()) else each.split(","))
        ):
            if len(found := meant(part)) > 1:
                raise ValueError(
                    f"line {row.line}: several concepts are named {part!r}. Give the parent's id."
                )
            yield from found or [part] * (part.lower() not in ("", *_NO_PARENT))
