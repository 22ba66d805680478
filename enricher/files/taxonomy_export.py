"""Writes a taxonomy as a file that can be edited, and that `read_taxonomy` takes back."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from enricher.errors import UsageError
from enricher.files.exported_cells import (
    CUES,
    LANGUAGE,
    NAMESPACE,
    SUBJECT,
    UNDETERMINED,
    WEIGHT,
    cues_text,
    guarded,
    joined,
)
from enricher.files.exported_tables import LABEL_COLUMNS
from enricher.languages.codes import language_code
from enricher.subjects.concepts import ALTERNATIVE, PREFERRED, Concept, Taxonomy, taxonomy_of

_SKOS_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
# An id that Turtle can hold as it is.
_ADDRESS = re.compile(rf"(?!{NAMESPACE})(?:https?://|urn:)[\w.~:/?#@!$&'()*+,;=%-]+")


def write_taxonomy(stored: Mapping[str, Any], path: str | Path) -> None:
    """Writes the concepts of a `taxonomy` option as CSV or as SKOS Turtle, by the file's suffix.

    What `enricher train` has added to them is not written.
    """
    write = {".csv": _table, ".ttl": _turtle}.get(Path(path).suffix.lower())
    if write is None:
        raise UsageError(f"{path}: end the name in .csv for a table, or in .ttl for SKOS Turtle.")
    taxonomy = taxonomy_of(stored)
    if not taxonomy.concepts:
        raise UsageError("There are no subjects to write. Learn from more documents first.")
    try:
        Path(path).write_bytes(write(taxonomy))
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}. Check the path.") from None


def _default_language(taxonomy: Taxonomy) -> str:
    return taxonomy.language or (UNDETERMINED if "" in taxonomy.languages else "")


def _table(taxonomy: Taxonomy) -> bytes:
    used = {label[:2] for concept in taxonomy.concepts for label in concept.labels}
    # An editor finds a column for synonyms beside every column of labels.
    used |= {(ALTERNATIVE, language) for kind, language in used if kind == PREFERRED}
    kinds, language = sorted(used), _default_language(taxonomy)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", *(_column(*each) for each in kinds), "parent", WEIGHT, CUES, LANGUAGE])
    for id, labels, parents, weight, cues in taxonomy.concepts:
        cells = [
            joined([id]),
            *(joined(each.text for each in labels if each[:2] == kind) for kind in kinds),
            joined(parents),
            "" if weight is None else str(weight),
            cues_text(cues),
            language,
        ]
        writer.writerow(map(guarded, cells))
    # Excel takes a file for UTF-8 only if it has this mark.
    return text.getvalue().encode("utf-8-sig")


def _column(kind: int, language: str) -> str:
    if not language:
        return LABEL_COLUMNS[kind]
    if language_code(language) == language:
        return f"{LABEL_COLUMNS[kind]}_{language}"
    # A header is read in lower case.
    return f"{LABEL_COLUMNS[kind]}@" + re.sub("[A-Z]", lambda c: f"%{ord(c[0]):x}", language)


def _turtle(taxonomy: Taxonomy) -> bytes:
    blocks = [
        f"@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n@prefix enricher: <{NAMESPACE}>",
        "enricher:subjects a skos:ConceptScheme ;\n"
        f"    enricher:{LANGUAGE} {_literal(_default_language(taxonomy))}",
        *(" ;\n    ".join(_statements(concept)) for concept in taxonomy.concepts),
    ]
    return "".join(f"{block} .\n\n" for block in blocks).encode(errors="backslashreplace")


def _statements(concept: Concept) -> Iterator[str]:
    yield f"{_address(concept.id)} a skos:Concept"
    yield "skos:inScheme enricher:subjects"
    for kind, language, text in concept.labels:
        yield f"skos:{_SKOS_LABELS[kind]} {_literal(text)}{language and '@'}{language}"
    yield from (f"skos:broader {_address(parent)}" for parent in concept.parents)
    if concept.weight is not None:
        yield f"enricher:{WEIGHT} {_literal(str(concept.weight))}"
    if concept.cues:
        yield f"enricher:{CUES} {_literal(cues_text(concept.cues))}"


def _address(id: str) -> str:
    return f"<{id}>" if _ADDRESS.fullmatch(id) else f"<{SUBJECT}{quote(id, safe='')}>"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # Turtle has all of JSON's escapes.
