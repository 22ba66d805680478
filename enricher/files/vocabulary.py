"""Reads and writes the user's vocabulary file. `Vocabulary` validates what it holds."""

import json
import re
import tomllib
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from enricher.errors import UsageError
from enricher.files.spreadsheets import WORKBOOK_MARKS, lines_of, text_of
from enricher.files.vocabulary_tables import table_vocabulary, vocabulary_csv
from enricher.files.workbooks import sheet_lines
from enricher.options import PHRASE_LISTS, Vocabulary
from enricher.text.fields import encodable
from enricher.types import Json

_SECTIONS = [each.name for each in fields(Vocabulary)]
# How TOML or JSON begins, after any comments. A .txt file may be either, or a table.
_STRUCTURED = re.compile(r"""(?:\s++|#.*+)*+(?:[{\[]|(?!"?sep=)["']?\w+["']?\s*[=.]|$)""")


def read_vocabulary(path: Path) -> Vocabulary:
    """The vocabulary in a spreadsheet, or in a TOML or JSON file with any of its fields."""
    try:
        return _tidied(_parsed(path.read_bytes(), path))
    except OSError as error:
        problem = f"{error.strerror}. Check the path."
    except UnicodeError:
        problem = "this is not UTF-8 text. Save it as UTF-8."
    except tomllib.TOMLDecodeError as error:
        problem = f'not valid TOML: {error}. Write lines such as: block = ["press release"]'
    except json.JSONDecodeError as error:
        problem = f'not valid JSON: {error}. Write an object such as {{"block": ["press release"]}}'
    except RecursionError:
        problem = "nested too deeply. It should hold lists of phrases."
    except (ValueError, UsageError) as error:
        problem = str(error)
    raise UsageError(f"Vocabulary {path}: {problem}")


def write_vocabulary(vocabulary: Vocabulary, path: Path) -> None:
    """Writes CSV or JSON, by the suffix, in a form that `read_vocabulary` takes back."""
    suffix = path.suffix.lower()
    if suffix == ".csv":
        # Excel needs the byte order mark to know that it is UTF-8.
        text = f"\ufeff{vocabulary_csv(vocabulary)}"
    elif suffix == ".json":
        text = json.dumps(vocabulary.to_json(), ensure_ascii=False, indent=2) + "\n"
    else:
        raise UsageError(f"A vocabulary cannot be written to {path}. Name a .csv or a .json file.")
    try:
        path.write_bytes(encodable(text).encode())
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Check the path.") from None


def _parsed(data: bytes, path: Path) -> Vocabulary:
    suffix = path.suffix.lower()
    if suffix == ".xlsx" or data.startswith(WORKBOOK_MARKS):
        return table_vocabulary(sheet_lines(data, "phrase".__eq__), path.name)
    is_structured = suffix in (".toml", ".json")
    text = data.decode("utf-8-sig") if is_structured else text_of(data, path.name)
    if suffix in (".csv", ".tsv") or not (is_structured or _STRUCTURED.match(text)):
        return table_vocabulary(lines_of(text), path.name)
    is_json = suffix == ".json" or text.lstrip().startswith("{")
    parsed = json.loads(text, object_pairs_hook=_object) if is_json else _toml(text)
    if not isinstance(parsed, dict):
        raise ValueError(f"expected an object with any of: {', '.join(_SECTIONS)}.")
    if unknown := [name for name in parsed if name not in _SECTIONS]:
        raise ValueError(f"unknown entry {unknown[0]!r}. Use any of: {', '.join(_SECTIONS)}.")
    return Vocabulary(**parsed)


def _object(pairs: list[tuple[str, Any]]) -> Json:
    """Builds a JSON object, refusing a repeated key as TOML does: a list would be lost."""
    parsed: Json = {}
    for key, value in pairs:
        if key in parsed:
            raise ValueError(f"{key!r} is given twice. Merge the two entries.")
        parsed[key] = value
    return parsed


def _toml(text: str) -> Json:
    """Parses TOML, refusing two slips that its syntax invites."""
    parsed = tomllib.loads(text)
    table = parsed.get("synonyms")
    for key, listed in table.items() if isinstance(table, dict) else ():
        if key in PHRASE_LISTS and isinstance(listed, list):
            raise ValueError(
                f"{key} is inside synonyms. Move it above the [synonyms] line, "
                f"or write {key.title()!r} if it is meant as a key."
            )
        if isinstance(listed, dict):
            raise ValueError(
                f"synonyms of {key!r} must be a list of phrases. "
                'Quote a key that holds a dot, such as "node.js".'
            )
    return parsed


def _tidied(written: Vocabulary) -> Vocabulary:
    """Single-spaces the phrases and drops repeats. Profiles' digests depend on this form."""
    synonyms: dict[str, tuple[str, ...]] = {}
    for spelled, phrases in written.synonyms.items():
        (key,) = _tidy([spelled])
        synonyms[key] = synonyms.get(key, ()) + _tidy(phrases)
    lists: Json = {name: _tidy(getattr(written, name)) for name in PHRASE_LISTS}
    try:
        return replace(written, **lists, synonyms=synonyms)
    except UsageError:  # Only spacing told two keys' phrases apart.
        return written


def _tidy(phrases: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(encodable(phrase).split()) for phrase in phrases))
