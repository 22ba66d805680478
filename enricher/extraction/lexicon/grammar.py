"""What differs between languages, read from `data/CODE.toml` over `data/default.toml`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

_WORD_LISTS = (
    "links", "name_links", "never", "titles", "roles", "bodies", "vague", "general", "invariable",
    "numbers", "counted", "particles",
)  # fmt: skip


@dataclass(frozen=True)
class Grammar:
    """`data/default.toml` describes each field."""

    pattern: re.Pattern[str]
    part: re.Pattern[str]
    wider: tuple[re.Pattern[str], ...]
    recurring: tuple[re.Pattern[str], ...]
    stemmer: str
    links: frozenset[str]
    name_links: frozenset[str]
    particles: frozenset[str]
    never: frozenset[str]
    titles: frozenset[str]
    roles: frozenset[str]
    bodies: frozenset[str]
    idioms: Mapping[str, tuple[tuple[str, ...], ...]]
    vague: frozenset[str]
    general: frozenset[str]
    names: tuple[str, ...]
    nouns_capitalised: bool
    verbs_like_nouns: bool
    degrees: tuple[tuple[str, str], ...]
    numbers: frozenset[str]
    adjectives_agree: bool
    endings: tuple[tuple[str, str], ...]
    invariable: frozenset[str]
    counted: frozenset[str]
    counted_endings: tuple[str, ...]
    irregular: Mapping[str, str]
    aliases: Mapping[str, str]
    singular_endings: tuple[str, ...]
    sure_plurals: tuple[str, ...]
    agreement: Mapping[str, Mapping[str, str]]


@cache
def grammar_for(language: str) -> Grammar:
    """A language with no file of its own takes the defaults."""
    data = {**_read("default"), **_read(language)}
    parsed = {
        "pattern": re.compile(data["pattern"], re.VERBOSE),
        "part": re.compile(data["part"], re.VERBOSE),
        "wider": tuple(re.compile(each, re.VERBOSE) for each in data["wider"]),
        "recurring": tuple(re.compile(each, re.VERBOSE) for each in data["recurring"]),
        "degrees": tuple((ending, plain) for ending, plain in data["degrees"]),
        "counted_endings": tuple(data["counted_endings"].split()),
        "stemmer": data["stemmer"] or language,
        "idioms": _by_last_word(data["idioms"]),
        "names": tuple(data["names"]),
        "endings": tuple((plural, singular) for plural, singular in data["endings"]),
        "singular_endings": tuple(data["singular_endings"].split()),
        "sure_plurals": tuple(data["sure_plurals"].split()),
        **{
            name: frozenset(w.replace("_", " ") for w in data[name].split()) for name in _WORD_LISTS
        },
    }
    return Grammar(**{**data, **parsed})


def _by_last_word(listed: str) -> dict[str, tuple[tuple[str, ...], ...]]:
    idioms: dict[str, tuple[tuple[str, ...], ...]] = {}
    for idiom in listed.split():
        words = tuple(idiom.replace("'", "'_").split("_"))
        idioms[words[-1]] = (*idioms.get(words[-1], ()), words)
    return idioms


def _read(name: str) -> dict[str, Any]:
    file = files("enricher.extraction") / "data" / f"{name}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
