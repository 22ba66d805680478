"""A language's rules, read from `data/CODE.toml` over `data/default.toml`."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.resources import files
from itertools import product
from typing import Any

from enricher.languages.endings import Rules
from enricher.types import Json


@dataclass(frozen=True)
class Grammar:
    """A language's patterns and word lists. `data/default.toml` describes each field."""

    language: str
    pattern: re.Pattern[str]
    part: re.Pattern[str]
    wider: tuple[re.Pattern[str], ...]
    recurring: tuple[re.Pattern[str], ...]
    terms: tuple[re.Pattern[str], ...]
    eponymous: frozenset[str]
    possessives: frozenset[str]
    genitive: str
    spellings: tuple[tuple[str, str], ...]
    variant_spellings: tuple[tuple[str, str], ...]
    designators: frozenset[str]
    legal_forms: frozenset[str]
    generations: frozenset[str]
    stemmer: str
    model_sizes: tuple[str, ...]
    markers: frozenset[str]
    lends_phrases: bool
    conjunction: str
    links: frozenset[str]
    name_links: frozenset[str]
    particles: frozenset[str]
    never: frozenset[str]
    titles: frozenset[str]
    roles: frozenset[str]
    bodies: frozenset[str]
    body_endings: tuple[str, ...]
    firms: frozenset[str]
    articles_in_names: bool
    technical: frozenset[str]
    indefinite: frozenset[str]
    after_people: frozenset[str]
    near_people: frozenset[str]
    pronouns: frozenset[str]
    forenames: frozenset[str]
    nameless: frozenset[str]
    compound_endings: tuple[str, ...]
    idioms: Mapping[str, tuple[tuple[str, ...], ...]]
    vague: frozenset[str]
    general: frozenset[str]
    phrasal_nouns: Mapping[str, list[str]]
    light_verbs: frozenset[str]
    troubles: frozenset[str]
    negations: frozenset[str]
    headings: frozenset[str]
    broad_headings: Mapping[str, tuple[str, ...]]
    no_subjects: frozenset[str]
    synonyms: frozenset[str]
    twins: frozenset[str]
    verb_particles: frozenset[str]
    verb_denials: frozenset[str]
    setbacks: frozenset[str]
    request_signs: frozenset[str]
    notices: frozenset[str]
    names: tuple[str, ...]
    nouns_capitalised: bool
    heads_lead: bool
    action_endings: tuple[str, ...]
    degrees: tuple[tuple[str, str], ...]
    numbers: frozenset[str]
    adjectives_agree: bool
    endings: tuple[tuple[str, str], ...]
    invariable: frozenset[str]
    proper: frozenset[str]
    irregular: Mapping[str, str]
    aliases: Mapping[str, str]
    singular_endings: tuple[str, ...]
    sure_plurals: tuple[str, ...]
    never_plural: tuple[str, ...]
    singular_if_listed: tuple[str, ...]
    inner_links: frozenset[str]
    inflections: Rules
    name_inflections: Rules
    sure_inflections: Rules
    numberless: tuple[str, ...]
    case_endings: tuple[str, ...]
    base_marks: tuple[str, ...]
    before_infinitive: re.Pattern[str]
    finite_forms: Rules
    weak_nouns: Rules
    solid_compounds: bool
    agreement: Mapping[str, Rules]
    genders: Mapping[str, tuple[str, ...]]
    inclusive: Rules
    credits: frozenset[str]
    speaking: frozenset[str]
    classifying: re.Pattern[str]

    @cached_property
    def suffixes(self) -> frozenset[str]:
        """The words that may end the name of a company or of a person."""
        return self.legal_forms | self.generations

    @cached_property
    def empty_words(self) -> frozenset[str]:
        """The words that name no subject by themselves."""
        return (self.vague | self.general | self.no_subjects) - self.headings

    @cached_property
    def solid_empty_words(self) -> frozenset[str]:
        """The same without their spaces, as some write them: "internetsite"."""
        return frozenset(each.replace(" ", "") for each in self.empty_words)

    @cached_property
    def invariable_ends(self) -> frozenset[str]:
        """The last words of the phrases that keep their number."""
        return frozenset(each.rpartition(" ")[2] for each in self.invariable)


def _rules(pairs: Iterable[tuple[str, str]]) -> Rules:
    return tuple((re.compile(pattern), replacement) for pattern, replacement in pairs)


# How the files write a field of each type. Other types need no parsing.
_PARSERS: dict[object, Callable[[Any], object]] = {
    re.Pattern[str]: lambda pattern: re.compile(pattern, re.VERBOSE),
    tuple[re.Pattern[str], ...]: lambda listed: tuple(re.compile(p, re.VERBOSE) for p in listed),
    frozenset[str]: lambda text: frozenset(word.replace("_", " ") for word in text.split()),
    tuple[str, ...]: lambda given: tuple(given.split() if isinstance(given, str) else given),
    tuple[tuple[str, str], ...]: lambda pairs: tuple(map(tuple, pairs)),
    Rules: _rules,
    Mapping[str, Rules]: lambda table: {name: _rules(pairs) for name, pairs in table.items()},
    Mapping[str, tuple[str, ...]]: lambda table: {k: tuple(v.split()) for k, v in table.items()},
}


@cache
def grammar_for(language: str) -> Grammar:
    """Returns a language's grammar. A language that has no file takes the defaults."""
    data: Json = _read("default") | _read(language) | {"language": language}
    data["spellings"] = _read("default")["spellings"] + _read(language).get("spellings", [])
    endings = data.pop("adjective_endings").split()
    data |= {name: _inflected(data[name], endings) for name in ("never", "vague", "general")}
    data |= {f.name: _PARSERS[f.type](data[f.name]) for f in fields(Grammar) if f.type in _PARSERS}
    idioms = _by_last_word(data["idioms"])
    if data["nouns_capitalised"]:
        idioms |= {word.capitalize(): listed for word, listed in idioms.items()}
    data |= {"stemmer": data["stemmer"] or language, "idioms": idioms}
    return Grammar(**data)


def _inflected(listed: str, endings: list[str]) -> str:
    """Returns a list of words with "otro otra otros otras" for "otr+"."""
    return re.sub(r"(\S+)\+(?!\S)", lambda stem: " ".join(stem[1] + e for e in endings), listed)


def _by_last_word(listed: str) -> dict[str, tuple[tuple[str, ...], ...]]:
    """Returns each idiom's words, filed under the last of them."""
    idioms: dict[str, tuple[tuple[str, ...], ...]] = {}
    for idiom in listed.split():
        for words in product(*(word.split("|") for word in idiom.split("_"))):
            split = tuple(" ".join(words).replace("'", "' ").split())
            idioms[split[-1]] = (*idioms.get(split[-1], ()), split)
    return idioms


def _read(name: str) -> Json:
    file = files("enricher.languages") / "data" / f"{name}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
