"""Concepts from a spreadsheet of id, label, synonyms and parent, and from Annif's TSV."""

import csv
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from enricher.files.concept_paths import ConceptPath, path_concepts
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
    "term synonyms alt_labels parent parent_id broader tier_1 level_1"
)
# Of several columns that could give an id or a parent, the one that ends in the earliest counts.
_ENDINGS = ("ids?|identifier", "uris?", "parents?|broader", "codes?", "")
_IN_LANGUAGE = re.compile(r"(.+?)[_@(-]+([a-z]{2,3})(?:[_-][a-z]{2})?\)?")
# How a database writes that there is none.
_NO_PARENT = ("0", "null", "\\n")
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
# The columns that give a concept's path from the top, and others that may hold its id.
_TIER = re.compile(r"(?:tier|level|category)_?(\d+)")
_OTHER_ID = re.compile(r".*_(id|identifier|code|key)")
_BETWEEN = re.compile(r"[;|\n]")


def annif_concepts(lines: Sequence[str]) -> Iterator[tuple[str, Concept]]:
    for number, line in enumerate(lines, 1):
        if found := ANNIF_LINE.match(line):
            cells = next(csv.reader([line[found.end() :]], delimiter="\t"), None) or [""]
            label = " ".join(known(cells[0]).split())
            yield f"line {number}", Concept(found[1], [Label(PREFERRED, "", label)] * bool(label))
        elif is_filled(line):
            raise ValueError(f"line {number}: expected <URI>, a tab and a label, as in the first.")


def concept_rows(lines: Sequence[str], name: str) -> list[Record]:
    """Returns the rows below a taxonomy's header."""
    return table_rows(lines, name, _USUAL.split(), lambda column: _role(column)[0] is not None)


def table_concepts(rows: Sequence[Record], name: str) -> list[tuple[str, Concept]]:
    """Returns each row's concept. One whose row has no label has none."""
    if not rows:
        return []
    if not any(_role(column)[0] == PREFERRED for column in rows[0].source):
        if any(map(_TIER.fullmatch, rows[0].source)):
            return list(path_concepts(map(_tiers, rows)))
        raise ValueError(
            f"no column is named label; it has {', '.join(rows[0].source):.200}. "
            "Begin with a header such as: id,label,synonyms,parent"
        )
    rows = _with_ids_of_parents(rows)
    # Beside parents, tiers only say the same again.
    has_parents = any(_role(column)[0] == "parent" for column in rows[0].source)
    unread = (column for column in rows[0].source if _role(column)[0] is None)
    warn_of_columns([each for each in unread if not (has_parents and _TIER.fullmatch(each))], name)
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
    ids = ids_by_name(concepts)
    return [
        (f"line {row.line}", each._replace(parents=list(_parents(row, ids))))
        for row, each in zip(rows, concepts, strict=True)
    ]


def warn_of_columns(unread: Sequence[str], name: str) -> None:
    if unread:
        log.warning(
            "Taxonomy %s: left out the columns %.200s. "
            "Those that are read are id, label, synonyms, hidden and parent.",
            *(name, ", ".join(map(repr, unread))),
        )


def ids_by_name(concepts: Sequence[Concept]) -> dict[str, list[str]]:
    """Returns the ids that each name for a parent could mean: an id, or a case-folded label."""
    ids: dict[str, list[str]] = {}
    for each in concepts:
        for label in {e.text.casefold() for e in each.labels if e.kind == PREFERRED}:
            ids.setdefault(label, []).append(each.id)
    return ids | {each.id: [each.id] for each in concepts if each.id}


def is_label_column(column: str) -> bool:
    return _role(column)[0] == PREFERRED


def _tiers(row: Record) -> ConceptPath:
    """Returns the path of a row that has a column for each tier, and none for its label."""
    cells = {column: known(cell) for column, cell in row.source.items() if isinstance(cell, str)}
    tiers = sorted((int(tier[1]), cells[tier[0]]) for tier in map(_TIER.fullmatch, cells) if tier)
    labels = [" ".join(cell.split()) for _, cell in tiers]
    while len(labels) > 1 and not labels[-1]:
        labels.pop()
    if len(labels) > 1 and not all(labels):
        raise ValueError(f"line {row.line}: a tier above its label is empty. Fill that in.")
    others = (cells[each] for each in cells if _OTHER_ID.fullmatch(each) and not _role(each)[0])
    id, *_ = *_surest(row, "id"), *others, ""
    return ConceptPath(row.line, id, tuple(labels or [""]))


def _with_ids_of_parents(rows: Sequence[Record]) -> Sequence[Record]:
    """Returns the rows with a column such as "Unique ID" as their id, if parents name that."""
    if any(_role(column)[0] == "id" for column in rows[0].source):
        return rows
    labels = {cell.casefold() for row in rows for _, cell in _cells(row.source, PREFERRED)}
    parents = {cell for row in rows for cell in _surest(row, "parent")}
    parents = {each for each in parents if each.casefold() not in labels} - set(_NO_PARENT)
    for column in filter(_OTHER_ID.fullmatch, rows[0].source):
        if _role(column)[0] is None and any(str(row.source[column]) in parents for row in rows):
            renamed = ({"id" if k == column else k: v for k, v in r.source.items()} for r in rows)
            return [replace(row, source=each) for row, each in zip(rows, renamed, strict=True)]
    return rows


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
    if labels and labels[0].kind != PREFERRED:
        labels = []
    id, *_ = *_surest(row, "id"), *(label.text for label in labels), ""
    return Concept(_plain_id(id), labels)


def _plain_id(text: str) -> str:
    return text.removeprefix("<").removesuffix(">")


def _parents(row: Record, ids: Mapping[str, list[str]]) -> Iterator[str]:
    """Yields a row's parents, which it may name by id or by label."""
    for cell in _surest(row, "parent"):
        parts = [cell] if _meant(cell, ids) else _BETWEEN.split(cell)
        for part in (
            p.strip()
            for each in parts
            for p in ([each] if _meant(each.strip(), ids) else each.split(","))
        ):
            found = parent_ids(part, ids, row.line)
            yield from found or [part] * (part.lower() not in ("", *_NO_PARENT))


def parent_ids(name: str, ids: Mapping[str, list[str]], line: int) -> list[str]:
    """Returns the one id that a parent's name means, or none. Raises ValueError for several."""
    if len(found := [name] if ids.get(name) == [name] else _meant(name, ids)) > 1:
        raise ValueError(f"line {line}: several concepts are named {name!r}. Give the parent's id.")
    return found


def _meant(name: str, ids: Mapping[str, list[str]]) -> list[str]:
    # A program that takes a column with gaps for numbers writes 12 as 12.0.
    spellings = (_plain_id(name), _WHOLE_NUMBER.sub(r"\1", name), name.casefold())
    return next((ids[each] for each in spellings if each in ids), [])
