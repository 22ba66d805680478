"""Reads the user's vocabulary file. `Vocabulary` validates what it holds."""

import json
import tomllib
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from enricher.errors import UsageError
from enricher.options import PHRASE_LISTS, Vocabulary
from enricher.text.fields import encodable
from enricher.types import Json

_SECTIONS = [each.name for each in fields(Vocabulary)]


def read_vocabulary(path: Path) -> Vocabulary:
    """The vocabulary in a TOML or JSON file with any of its fields."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
        parsed = json.loads(text, object_pairs_hook=_object) if is_json else _toml(text)
        if not isinstance(parsed, dict):
            raise ValueError(f"expected an object with any of: {', '.join(_SECTIONS)}.")
        if unknown := [name for name in parsed if name not in _SECTIONS]:
            raise ValueError(f"unknown entry {unknown[0]!r}. Use any of: {', '.join(_SECTIONS)}.")
        return _tidied(Vocabulary(**parsed))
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
