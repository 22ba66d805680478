"""The flags that shape extraction, each declared once for every command that takes it.

Each defaults to None, for "not given", so that a saved profile keeps what the user did not name.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer

import enricher
from enricher.cli.flags import option
from enricher.enrichment.choices import Choices
from enricher.enrichment.output_fields import DEFAULT_TARGET
from enricher.errors import UsageError
from enricher.files.scorers import read_scorer
from enricher.files.vocabulary import read_vocabulary
from enricher.languages.codes import language_code
from enricher.methods import DEFAULT_METHOD, METHODS
from enricher.options import (
    AUTO_ENCODER,
    AUTO_THEMES,
    NAMED_ENCODERS,
    NO_ENCODER,
    NO_THEMES,
    SELECTIONS,
    Options,
)
from enricher.text.fields import DEFAULT_FIELDS
from enricher.types import Json

SHIPPED = "shipped"
_AUTO, _NONE = "auto", "none"

Themes = Annotated[
    str | None, option(f"{AUTO_THEMES}|N|{NO_THEMES}", "How many themes to look for.", AUTO_THEMES)
]
TagsFrom = Annotated[
    str | None,
    option(
        f"FIELD|{_NONE}",
        "Learn the subjects from the tags that people put in this field. It is never written to.",
    ),
]


@dataclass(frozen=True)
class TextFlags:
    """The flags that say what is read, and in which languages."""

    fields: Annotated[
        str | None,
        option(
            "A,B",
            "The fields that hold the text; dotted paths lead inside objects.",
            ", ".join(DEFAULT_FIELDS),
        ),
    ] = None
    language: Annotated[
        str | None,
        option(
            "auto|CODE",
            "Detect each document's language, or take one for all. "
            "A list such as en,fr detects among those.",
            Options.language,
        ),
    ] = None
    languages: Annotated[
        str | None,
        option(
            "CODES",
            "The languages to tag, such as en,fr. Short texts lean to the first.",
            "those installed",
        ),
    ] = None
    language_field: Annotated[
        str | None,
        option("NAME", "A field that states the document's language. Where it is missing, detect."),
    ] = None
    vocabulary: Annotated[
        Path | None,
        option("FILE", "A spreadsheet, TOML or JSON file of phrases to block, prefer and merge."),
    ] = None
    taxonomy: Annotated[
        str | None,
        option(
            f"FILE|{_AUTO}|{_NONE}",
            "Assign subjects from this SKOS file, Annif TSV or spreadsheet, or what `train` wrote. "
            f"With {_AUTO}, learning drafts them.",
            _AUTO,
        ),
    ] = None
    without_branch: Annotated[
        list[str] | None,
        option("ID|LABEL", "Leave out this concept of the file, and those under it. Repeatable."),
    ] = None
    label_language: Annotated[
        str | None, option("CODE", "Show the file's labels in this language.")
    ] = None
    encoder: Annotated[
        str | None,
        option(
            f"{AUTO_ENCODER}|{NO_ENCODER}|FOLDER",
            f"What gives subjects and themes their meaning. With {NO_ENCODER}, only words count.",
            AUTO_ENCODER,
        ),
    ] = None

    def choices(self) -> Choices:
        fields = split_names(self.fields, "--fields")
        return Choices(self._options(), fields, self.language_field)

    def _options(self) -> dict[str, Any]:
        given = _language_settings(self.language, self.languages)
        if self.taxonomy not in (None, _AUTO, _NONE):
            given["taxonomy"] = self._read_taxonomy(str(self.taxonomy))
        elif self.without_branch or self.label_language:
            flag = "--without-branch" if self.without_branch else "--label-language"
            raise UsageError(f"{flag} is for a taxonomy's file. Name that with --taxonomy.")
        elif self.taxonomy:
            given["taxonomy"] = None
        if (encoder := self.encoder) is not None:
            is_folder = encoder not in NAMED_ENCODERS
            given["encoder"] = str(Path(encoder).expanduser().resolve()) if is_folder else encoder
        return given | ({"vocabulary": read_vocabulary(self.vocabulary)} if self.vocabulary else {})

    def _read_taxonomy(self, path: str) -> Json:
        without = self.without_branch or ()
        return enricher.read_taxonomy(path, without=without, label_language=self.label_language)


@dataclass(frozen=True)
class ShapingFlags(TextFlags):
    """The text flags, and those that say how keyphrases are chosen."""

    method: Annotated[
        str | None, option("NAME", f"One of {', '.join(METHODS)}.", DEFAULT_METHOD)
    ] = None
    selection: Annotated[
        str | None,
        option(
            "RULE",
            f"Which phrase stands for a topic in TopicRank: {', '.join(SELECTIONS)}. "
            f"With first, {DEFAULT_METHOD} leaves the choice to its scorer.",
            Options.selection,
        ),
    ] = None
    top: Annotated[int | None, option("N", "Keyphrases per document.", str(Options.top))] = None
    scorer: Annotated[
        str | None,
        option(
            f"FILE|{SHIPPED}",
            f"A scorer that `enricher train` wrote, or the word {SHIPPED} to go back to ours.",
            SHIPPED,
        ),
    ] = None
    entities: Annotated[
        bool | None,
        typer.Option(
            "--entities/--no-entities",
            help="Also list people, organisations and places.",
            show_default=False,
        ),
    ] = None
    learn: Annotated[
        bool | None,
        typer.Option(
            "--learn/--no-learn",
            help="First learn the collection's boilerplate, shared keys, subjects and themes.",
            show_default="for a new profile, from 36 documents on",
        ),
    ] = None
    themes: Themes = None
    tags_from: TagsFrom = None

    def choices(self) -> Choices:
        drafting = _drafting(self.taxonomy, self.themes, self.tags_from)
        return replace(super().choices(), learn=self.learn, drafting=drafting)

    def _options(self) -> dict[str, Any]:
        given = super()._options()
        for name in ("method", "selection", "top", "entities"):
            if (value := getattr(self, name)) is not None:
                given[name] = value.strip().lower() if isinstance(value, str) else value
        if self.scorer is not None:
            given["scorer"] = None if self.scorer == SHIPPED else read_scorer(Path(self.scorer))
        return given


@dataclass(frozen=True)
class ProfileFlags(ShapingFlags):
    """The shaping flags, and those that only an index's profile has."""

    target_field: Annotated[
        str | None, option("NAME", "Where the keyphrases go.", DEFAULT_TARGET)
    ] = None

    def choices(self) -> Choices:
        return replace(super().choices(), target=self.target_field)


@dataclass(frozen=True)
class LearningFlags:
    """The shaping flags that say what `learn` drafts."""

    themes: Themes = None
    tags_from: TagsFrom = None
    taxonomy: Annotated[
        str | None,
        option(
            f"FILE|{_AUTO}|{_NONE}",
            "Take the subjects from a file, draft them, or have none.",
            "as in the profile",
        ),
    ] = None
    encoder: Annotated[
        str | None,
        option(
            f"{AUTO_ENCODER}|{NO_ENCODER}|FOLDER",
            f"What gives themes their meaning. With {NO_ENCODER}, only words count.",
            "as in the profile",
        ),
    ] = None

    def choices(self) -> Choices:
        return ShapingFlags(**vars(self)).choices()


def _drafting(taxonomy: str | None, themes: str | None, tags_from: str | None) -> Json:
    """Returns the fields of `Drafting`, as far as the three flags set them."""
    given: Json = {}
    if taxonomy in (_AUTO, _NONE):
        given = {"subjects": taxonomy == _AUTO, "tags_from": None}
    if themes is not None:
        wanted = themes.strip().lower()
        given["themes"] = int(wanted) if wanted.isdecimal() and len(wanted) < 10 else wanted
    if tags_from is not None and tags_from.strip() in ("", _NONE):
        given["tags_from"] = None
    elif tags_from is not None:
        if taxonomy == _NONE:
            raise UsageError(
                "--tags-from gives subjects, and --taxonomy none forbids them. Keep one."
            )
        given |= {"subjects": True, "tags_from": tags_from.strip()}
    return given


def split_names(text: str | None, flag: str) -> tuple[str, ...]:
    """The names in a comma-separated list, trimmed, each once, in order."""
    names = tuple(dict.fromkeys(filter(None, map(str.strip, (text or "").split(",")))))
    if text is not None and not names:
        raise UsageError(f"{flag} is empty. Give one name or more, with commas between.")
    return names


def _language_settings(language: str | None, languages: str | None) -> dict[str, Any]:
    """Returns the options `language` and `languages`, as far as the two flags set them."""
    listed = None if languages is None else _codes(languages, "--languages")
    if language is None or language.strip().lower() == "auto":
        # A list asks for detection, so it also lifts a saved profile's fixed language.
        among = {"languages": listed} if listed else {}
        return {"language": "auto", **among} if language or listed else {}
    named = _codes(language, "--language")
    if listed is not None and listed != named:
        raise UsageError(
            f"--language {','.join(named)} and --languages {','.join(listed)} disagree. "
            "Give --language to fix one language, or --languages to detect among several."
        )
    return {"language": named[0]} if len(named) == 1 else {"language": "auto", "languages": named}


def _codes(text: str, flag: str) -> tuple[str, ...]:
    codes = []
    for name in split_names(text, flag):
        # "xx" is spaCy's multilingual model: a model to ask for, but no document's language.
        code = "xx" if name == "xx" else language_code(name)
        if code is None:
            raise UsageError(f"{flag}: {name!r} is not a language. Use a code such as en or fr.")
        codes.append(code)
    return tuple(dict.fromkeys(codes))
