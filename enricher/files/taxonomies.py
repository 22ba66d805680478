"""Reads a taxonomy's file, whichever of the formats it is in."""

import gzip
import json
import re
import zlib
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import mode

from enricher.errors import UsageError
from enricher.files.concept_edits import Placed, mended, shown_in, without_branches
from enricher.files.concept_paths import are_paths, line_paths, path_concepts
from enricher.files.concept_tables import (
    ANNIF_LINE,
    annif_concepts,
    concept_rows,
    is_label_column,
    table_concepts,
)
from enricher.files.exported_cells import UNDETERMINED
from enricher.files.exported_tables import exported_concepts, is_exported
from enricher.files.records import folded
from enricher.files.sources import marked_encoding
from enricher.files.spreadsheets import WORKBOOK_MARKS, is_filled, lines_of, text_of
from enricher.files.tables import HEADER_WITHIN
from enricher.files.workbooks import sheet_lines
from enricher.subjects.concepts import MAX_CONCEPTS, stored_taxonomy, taxonomy_of, to_json
from enricher.text.detection import choose_language
from enricher.text.models import installed_models
from enricher.types import Json

MAX_BYTES = 100_000_000
_XML = re.compile(r"\s*<(\?xml|!|[\w:]+\s+xml)")
_TURTLE = re.compile(r"(?im)^\s*@?(prefix\s+[\w.-]*:|base)\s*<|^<[^\s<>]+>\s+(<http|a\s)")
# About how many labels vote on the language of those that state none.
_SAMPLED = 300
_JSON = re.compile(r"\s*(\{|\[\s*\{)")
_OF_JSON_LD = ("@context", "@graph", "@id")
_CELLS = re.compile('[,;\t|"]')
_NOT_OURS = (
    "this is neither JSON-LD nor the JSON that `enricher train` writes. "
    "Give one of those, a table, Turtle or RDF/XML."
)


def read_taxonomy(
    path: str | Path, without: Sequence[str] = (), label_language: str | None = None
) -> Json:
    """Returns the `taxonomy` option, from SKOS, a table, a list of paths, or what `train` wrote.

    `without` has the ids or labels of branches to leave out. `label_language` is the code of the
    language whose labels are shown, whichever language a document is in.
    """
    try:
        stored = _parsed(_bytes(Path(path)), Path(path).name.removesuffix(".gz"))
        return _as_asked(stored, [without] if isinstance(without, str) else without, label_language)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        problem = "the gzip data is damaged or cut short. Copy or compress it again."
    except OSError as error:
        problem = f"{error.strerror}. Check the path."
    except json.JSONDecodeError as error:
        problem = (
            f"line {error.lineno}: not valid JSON: {error.msg}. Correct it, or export it again."
        )
    except RecursionError:
        problem = _NOT_OURS
    except ValueError as error:
        problem = str(error)
    raise UsageError(f"Taxonomy {path}: {problem}")


def _bytes(path: Path) -> bytes:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        data: bytes = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES // 10**6} MB. Export only the labels and links.")
    return data


def _parsed(data: bytes, name: str) -> Json:
    if data.startswith(WORKBOOK_MARKS):
        return _checked(*_tabled(sheet_lines(data, is_label_column), name), name)
    encoding = marked_encoding(data) or "utf-8"
    if _XML.match(data[:2000].decode(encoding, "ignore").removeprefix("\ufeff")):
        return _checked(*_skos(data, "xml"), name)  # XML states its own encoding.
    text = text_of(data, name)
    if _JSON.match(text):
        if isinstance(stored := json.loads(text), dict) and stored.keys().isdisjoint(_OF_JSON_LD):
            if "format" not in stored:
                raise ValueError(_NOT_OURS)
            taxonomy_of(stored)
            return stored
        return _checked(*_skos(text.encode(), "JSON-LD"), name)
    if name.lower().endswith((".ttl", ".nt", ".n3")) or _TURTLE.search(text, 0, 20_000):
        return _checked(*_skos(text.encode(), "turtle"), name)
    return _checked(*_tabled(lines_of(text), name), name)


def _tabled(lines: list[str], name: str) -> tuple[list[Placed], str]:
    """Returns the concepts in lines of text, and any language that they give their labels."""
    _check_count(sum(map(is_filled, lines)) // 2)
    if ANNIF_LINE.match(next(filter(is_filled, lines), "")):
        return list(annif_concepts(lines)), ""
    top = islice(filter(str.strip, lines), HEADER_WITHIN)
    cells = (folded(cell) for line in top if " > " not in line for cell in _CELLS.split(line))
    if not any(map(is_label_column, cells)) and are_paths(lines):
        return list(path_concepts(line_paths(lines))), ""
    rows = concept_rows(lines, name)
    return exported_concepts(rows, name) if is_exported(rows) else (table_concepts(rows, name), "")


def _skos(data: bytes, syntax: str) -> tuple[list[Placed], str]:
    from enricher.files.skos import skos_concepts  # rdflib is slow to import.

    return skos_concepts(data, syntax)


def _check_count(concepts: int) -> None:
    if concepts > MAX_CONCEPTS:
        raise ValueError(f"it has over {MAX_CONCEPTS:,} concepts. Keep the branches that you use.")


def _checked(concepts: list[Placed], language: str, name: str) -> Json:
    """Returns the concepts as the `taxonomy` option. With no `language`, the labels vote."""
    _check_count(len(concepts))
    concepts = mended(concepts, name)
    if language:
        return to_json(concepts, "" if language == UNDETERMINED else language)
    unstated = sorted(e.text for _, each in concepts for e in each.labels if not e.language)
    # By a vote, or one borrowed word would decide for a short list.
    sample, installed = unstated[:: 1 + len(unstated) // _SAMPLED], list(installed_models())
    votes = (choose_language(each, installed) for each in sample)
    return to_json(concepts, mode(votes) if sample else "")


def _as_asked(stored: Json, without: Sequence[str], label_language: str | None) -> Json:
    if not without and label_language is None:
        return stored
    if "trained" in stored:
        raise ValueError(
            "it was trained as it is, so its branches and labels cannot be chosen now. "
            "Choose them when you train."
        )
    taxonomy = taxonomy_of(stored)
    concepts, language = without_branches(taxonomy, without), taxonomy.language
    if label_language is not None:
        concepts, language = shown_in(concepts, language, label_language)
    return stored_taxonomy(concepts, language)
