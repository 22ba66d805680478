"""Reads and checks the user's vocabulary file."""

import json
import tomllib
from pathlib import Path
from typing import Any

from enricher.errors import UsageError
from enricher.options import Vocabulary
from enricher.text.fields import encodable

_SECTIONS = ("block", "prefer", "synonyms")


def read_vocabulary(path: Path) -> Vocabulary:
    """The vocabulary in a TOML or JSON file with any of `block`, `prefer` and `synonyms`."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
        return _vocabulary(
            json.loads(text, object_pairs_hook=_object) if is_json else tomllib.loads(text)
        )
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
    except ValueError as error:
        problem = str(error)
    raise UsageError(f"Vocabulary {path}: {problem}")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON object, refusing a repeated key as TOML does: the first list would be lost."""
    parsed: dict[str, Any] = {}
    for key, value in pairs:
        if key in parsed:
            raise ValueError(f"{key!r} is given twice. Merge the two entries.")
        parsed[key] = value
    return parsed


def _vocabulary(parsed: Any) -> Vocabulary:
    if not isinstance(parsed, dict):
        raise ValueError(f"expected an object with any of: {', '.join(_SECTIONS)}.")
    for name in parsed:
        if name not in _SECTIONS:
            raise ValueError(f"unknown entry {name!r}. Use any of: {', '.join(_SECTIONS)}.")
    block = _phrases(parsed.get("block", []), "block")
    prefer = _phrases(parsed.get("prefer", []), "prefer")
    blocked = {phrase.casefold() for phrase in block}
    for phrase in prefer:
        if phrase.casefold() in blocked:
            raise ValueError(f"{phrase!r} is in both block and prefer. Remove it from one.")
    return Vocabulary(block, prefer, _synonyms(parsed.get("synonyms", {})))


def _synonyms(table: Any) -> dict[str, tuple[str, ...]]:
    if not isinstance(table, dict):
        raise ValueError('synonyms must map each key to its phrases, such as "car" = ["auto"].')
    synonyms: dict[str, tuple[str, ...]] = {}
    owners: dict[str, str] = {}
    for written, listed in table.items():
        if written in ("block", "prefer") and isinstance(listed, list):
            # In TOML, a line below the [synonyms] heading belongs to it.
            raise ValueError(
                f"{written} is inside synonyms. Move it above the [synonyms] line, "
                f"or write {written.title()!r} if it is meant as a key."
            )
        if isinstance(listed, dict):
            raise ValueError(
                f"synonyms of {written!r} must be a list of phrases. "
                'Quote a key that holds a dot, such as "node.js".'
            )
        (key,) = _phrases([written], "synonyms")
        phrases = _phrases(listed, f"synonyms of {key!r}")
        for phrase in (key, *phrases):
            if (owner := owners.setdefault(phrase.casefold(), key)) != key:
                raise ValueError(f"{phrase!r} stands for both {owner!r} and {key!r}. Keep one.")
        synonyms[key] = synonyms.get(key, ()) + phrases
    return synonyms


def _phrases(listed: Any, where: str) -> tuple[str, ...]:
    if not isinstance(listed, list):
        raise ValueError(f'{where} must be a list of phrases, such as ["heat pump", "boiler"].')
    for phrase in listed:
        if not isinstance(phrase, str) or not phrase.strip():
            raise ValueError(f"{where} holds {phrase!r}. Each entry must be a phrase in quotes.")
    return tuple(dict.fromkeys(" ".join(encodable(phrase).split()) for phrase in listed))
