"""The options that shape extraction, shared by every command that takes them.

Each defaults to None, for "not given", so that a saved profile keeps what the user did not name.
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from enricher.errors import UsageError
from enricher.files.scorers import read_scorer
from enricher.files.vocabulary import read_vocabulary
from enricher.methods import METHODS
from enricher.options import SELECTIONS, Options
from enricher.text.fields import DEFAULT_FIELDS
from enricher.text.language.detection import language_code

_DEFAULTS = Options()

Method = Annotated[
    str | None,
    typer.Option(
        "--method",
        metavar="METHOD",
        help=f"One of {', '.join(METHODS)}.",
        show_default=_DEFAULTS.method,
    ),
]
Selection = Annotated[
    str | None,
    typer.Option(
        "--selection",
        metavar="RULE",
        help=f"Which phrase stands for a topic in TopicRank: {', '.join(SELECTIONS)}. "
        "With first, topicrank-plus leaves the choice to its scorer.",
        show_default=_DEFAULTS.selection,
    ),
]
Top = Annotated[
    int | None,
    typer.Option(
        "--top", metavar="N", help="Keyphrases per document.", show_default=str(_DEFAULTS.top)
    ),
]
Language = Annotated[
    str | None,
    typer.Option(
        "--language",
        metavar="auto|CODE",
        help="Detect each document's language, or take one for all. "
        "A list such as en,fr detects among those.",
        show_default=_DEFAULTS.language,
    ),
]
Languages = Annotated[
    str | None,
    typer.Option(
        "--languages",
        metavar="CODES",
        help="The languages to tag, such as en,fr. Short texts lean to the first.",
        show_default="those installed",
    ),
]
LanguageField = Annotated[
    str | None,
    typer.Option(
        "--language-field",
        metavar="NAME",
        help="A field that states the document's language. Where it is missing, detect.",
    ),
]
Fields = Annotated[
    str | None,
    typer.Option(
        "--fields",
        metavar="A,B",
        help="The fields that hold the text; dotted paths reach inside objects.",
        show_default=", ".join(DEFAULT_FIELDS),
    ),
]
VocabularyFile = Annotated[
    Path | None,
    typer.Option(
        "--vocabulary",
        metavar="FILE",
        help="A TOML or JSON file of phrases to block, phrases to prefer, and synonyms.",
    ),
]
ScorerFile = Annotated[
    str | None,
    typer.Option(
        "--scorer",
        metavar="FILE|shipped",
        help="A scorer that `enricher train` wrote, or the word shipped to go back to ours.",
        show_default="shipped",
    ),
]
Encoding = Annotated[
    str,
    typer.Option("--encoding", metavar="NAME", help="The input's encoding, such as cp1252."),
]


def split_names(text: str | None) -> tuple[str, ...]:
    """The names in a comma-separated list, trimmed, each once, in order."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, (text or "").split(",")))))


def chosen_options(
    base: Options,
    *,
    method: str | None = None,
    selection: str | None = None,
    top: int | None = None,
    language: str | None = None,
    languages: str | None = None,
    vocabulary: Path | None = None,
    scorer: str | None = None,
) -> Options:
    """`base`, with whatever the user gave in its place."""
    given: dict[str, Any] = {
        "method": None if method is None else method.strip().lower(),
        "selection": None if selection is None else selection.strip().lower(),
        "top": top,
        "vocabulary": None if vocabulary is None else read_vocabulary(vocabulary),
        **_language_settings(language, languages),
    }
    chosen = replace(base, **{name: value for name, value in given.items() if value is not None})
    return chosen if scorer is None else _with_scorer(chosen, scorer)


def _with_scorer(options: Options, scorer: str) -> Options:
    if scorer == "shipped":
        return replace(options, scorer=None)
    if options.method != "topicrank-plus":
        raise UsageError(
            f"{options.method} uses no scorer. --scorer is for --method topicrank-plus."
        )
    return replace(options, scorer=read_scorer(Path(scorer)))


def _language_settings(language: str | None, languages: str | None) -> dict[str, Any]:
    listed = None if languages is None else _codes(languages, "--languages")
    if language is None or language.strip().lower() == "auto":
        # A list asks for detection, so it also lifts a saved profile's fixed language.
        return {"language": "auto", "languages": listed} if language or listed else {}
    named = _codes(language, "--language")
    if listed is not None and listed != named:
        raise UsageError(
            f"--language {','.join(named)} and --languages {','.join(listed)} disagree. "
            "Give --language to fix one language, or --languages to detect among several."
        )
    return {"language": named[0]} if len(named) == 1 else {"language": "auto", "languages": named}


def _codes(text: str, option: str) -> tuple[str, ...]:
    codes = []
    for name in split_names(text) or ("",):
        # "xx" is spaCy's multilingual model: a model to ask for, but no document's language.
        code = "xx" if name == "xx" else language_code(name)
        if code is None:
            raise UsageError(f"{option}: {name!r} is not a language. Use a code such as en or fr.")
        codes.append(code)
    return tuple(dict.fromkeys(codes))
