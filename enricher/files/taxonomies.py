"""Reads a taxonomy's file, whichever of the formats it is in."""

import gzip
import json
import re
import zlib
from pathlib import Path
from statistics import mode

from enricher.errors import UsageError
from enricher.files.concept_tables import (
    ANNIF_LINE,
    annif_concepts,
    is_label_column,
    table_concepts,
)
from enricher.files.sources import marked_encoding
from enricher.files.spreadsheets import WORKBOOK_MARKS, is_filled, lines_of, text_of
from enricher.files.workbooks import sheet_lines
from enricher.subjects.concepts import MAX_CONCEPTS, Concept, taxonomy_of, to_json
from enricher.text.detection import choose_language
from enricher.text.models import installed_models
from enricher.types import Json

MAX_BYTES = 100_000_000
_XML = re.compile(r"\s*<(\?xml|!|[\w:]+\s+xml)")
_TURTLE = re.compile(r"(?im)^\s*@?(prefix\s+[\w.-]*:|base)\s*<|^<[^\s<>]+>\s+(<http|a\s)")
# About how many labels vote on the language of those that state none.
_SAMPLED = 300
_NOT_OURS = "this is not the JSON that `enricher train` writes. Give a table, Turtle or RDF/XML."


def read_taxonomy(path: str | Path) -> Json:
    """The `taxonomy` option, from SKOS, Annif's TSV, a spreadsheet, or what `train` wrote."""
    try:
        return _parsed(_bytes(Path(path)), Path(path).name.removesuffix(".gz"))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        problem = "the gzip data is damaged or cut short. Copy or compress it again."
    except OSError as error:
        problem = f"{error.strerror}. Check the path."
    except (json.JSONDecodeError, RecursionError):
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
        return _tabled(sheet_lines(data, is_label_column), name)
    encoding = marked_encoding(data) or "utf-8"
    if _XML.match(data[:2000].decode(encoding, "ignore").removeprefix("\ufeff")):
        return _checked(_skos(data, "xml"))  # XML states its own encoding.
    text = text_of(data, name)
    if text.lstrip().startswith("{"):
        if "format" not in (stored := json.loads(text)):
            raise ValueError(_NOT_OURS)
        taxonomy_of(stored)
        return dict(stored)
    if name.lower().endswith((".ttl", ".nt", ".n3")) or _TURTLE.search(text, 0, 20_000):
        return _checked(_skos(text.encode(), "turtle"))
    return _tabled(lines_of(text), name)


def _tabled(lines: list[str], name: str) -> Json:
    _check_count(sum(map(is_filled, lines)) // 2)
    is_annif = ANNIF_LINE.match(next(filter(is_filled, lines), ""))
    return _checked(list(annif_concepts(lines)) if is_annif else table_concepts(lines, name))


def _skos(data: bytes, syntax: str) -> list[tuple[str, Concept]]:
    from enricher.files.skos import skos_concepts  # rdflib is slow to import.

    return list(skos_concepts(data, syntax))


def _check_count(concepts: int) -> None:
    if concepts > MAX_CONCEPTS:
        raise ValueError(f"it has over {MAX_CONCEPTS:,} concepts. Keep the branches that you use.")


def _checked(concepts: list[tuple[str, Concept]]) -> Json:
    """Returns the concepts as the `taxonomy` option, with a language for labels that lack one."""
    _check_count(len(concepts))
    unstated = sorted(e.text for _, each in concepts for e in each.labels if not e.language)
    # By a vote, or one borrowed word would decide for a short list.
    sample, installed = unstated[:: 1 + len(unstated) // _SAMPLED], list(installed_models())
    votes = (choose_language(each, installed) for each in sample)
    return to_json(concepts, mode(votes) if sample else "")
