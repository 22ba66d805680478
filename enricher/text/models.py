"""Finds a language's model, ours or spaCy's, without importing spaCy or numpy."""

import gzip
import json
import os
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from enricher.cache import cache_folder
from enricher.errors import MissingModelError, UsageError
from enricher.languages.grammar import grammar_for
from enricher.options import Options
from enricher.types import Json

SHIPPED_MODELS = Path(__file__).with_name("data")
# The languages for which spaCy publishes a model.
LANGUAGE_NAMES = {
    "en": "English",
    "ca": "Catalan",
    "da": "Danish",
    "de": "German",
    "el": "Greek",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "hr": "Croatian",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "lt": "Lithuanian",
    "mk": "Macedonian",
    "nb": "Norwegian Bokmål",
    "nl": "Dutch",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sl": "Slovenian",
    "sv": "Swedish",
    "uk": "Ukrainian",
    "zh": "Chinese",
}

# Word segmenters that a model imports when it loads, as module: pip package.
_NEEDS = {
    "ja": {"sudachipy": "sudachipy", "sudachidict_core": "sudachidict-core"},
    "zh": {"spacy_pkuseg": "spacy-pkuseg"},
}
_PACKAGE = re.compile(r"([a-z]{2,3})_core_(?:web|news)_(sm|md|lg)\b")
_VARIABLE = re.compile(r"ENRICHER_MODEL_([A-Z]{2,3})")


def installed_models() -> dict[str, Path]:
    """Returns the folder of the model in use for each language, English first.

    A folder named by `ENRICHER_MODEL_<CODE>` comes before ours, and ours before spaCy's.
    """
    found = spacy_models() | shipped_models() | _named_models()
    return dict(sorted(found.items(), key=lambda item: (item[0] != "en", item[0])))


def shipped_models() -> dict[str, Path]:
    """Returns the folder of each of our own taggers."""
    return {file.parent.name: file.parent for file in SHIPPED_MODELS.glob("*/tagger.npz")}


def spacy_models() -> dict[str, Path]:
    """Returns the folders of spaCy's installed models. A pip package comes before the cache."""
    packaged = (
        config for entry in sys.path for config in Path(entry).glob("*_core_*/*-*/config.cfg")
    )
    return cached_models(cache_folder() / "models") | _by_language(packaged)


def spacy_folder(language: str) -> Path:
    """Returns the folder of spaCy's model for a language, even if ours is in use."""
    if folder := spacy_models().get(language):
        return folder
    raise MissingModelError(f"spaCy has no model here. Run: enricher models install {language}")


def model_folder(language: str) -> Path:
    """Returns the folder of the model in use for a language."""
    folder = installed_models().get(language)
    if folder is None:
        if language not in LANGUAGE_NAMES:
            raise MissingModelError(unknown_language(language))
        raise MissingModelError(
            f"No model for language {language!r} is installed. "
            f"Run: enricher models install {language}"
        )
    if advice := missing_requirement(language):
        raise MissingModelError(advice)
    return folder


def read_word_lists(folder: Path) -> Json:
    """Returns the dictionary of a shipped model, as it is stored."""
    lists: Json = json.loads(gzip.decompress((folder / "dictionary.json.gz").read_bytes()))
    return lists


def resolve_languages(options: Options) -> Options:
    """Returns the options with `languages` filled in. Raises if one has no model installed.

    A fixed language comes first. With none listed, it is the only one; `auto` then takes all
    that are installed with what they need, English first.
    """
    fixed = () if options.language == "auto" else (options.language,)
    usable = (code for code in installed_models() if not missing_requirement(code))
    languages = tuple(dict.fromkeys((*fixed, *options.languages) or usable))
    for language in languages:
        model_folder(language)
    return replace(options, languages=languages)


def cached_models(folder: Path) -> dict[str, Path]:
    """Returns the models that `enricher models install` put in `folder`."""
    return _by_language(folder.glob("*/config.cfg"))


def missing_requirement(language: str) -> str | None:
    """Returns a sentence on what to `pip install` before a language's model can load, if any."""
    missing = [name for module, name in _NEEDS.get(language, {}).items() if not find_spec(module)]
    if not missing:
        return None
    return (
        f"The {LANGUAGE_NAMES[language]} model also needs {' and '.join(missing)}. "
        f"Run: pip install {' '.join(missing)}"
    )


def unknown_language(code: str) -> str:
    """Returns the message for a code that has no published model."""
    return (
        f"There is no model to install for language {code!r}. "
        f"Use one of: {', '.join(LANGUAGE_NAMES)}; "
        "or set ENRICHER_MODEL_<CODE> to the folder of your own spaCy model."
    )


def _by_language(configs: Iterable[Path]) -> dict[str, Path]:
    ranked = [
        (grammar_for(name[1]).model_sizes.index(name[2]), name[1], config.parent)
        for config in configs
        if (name := _PACKAGE.match(config.parent.name))
    ]
    # The last stays: the preferred size, and of those the first on the path.
    return {code: folder for _, code, folder in sorted(ranked, key=lambda each: each[0])[::-1]}


def _named_models() -> dict[str, Path]:
    return {
        name[1].lower(): _named_folder(variable, Path(value).expanduser().absolute())
        for variable, value in os.environ.items()
        if value and (name := _VARIABLE.fullmatch(variable))
    }


def _named_folder(variable: str, folder: Path) -> Path:
    # A pip package keeps its model one level down, and people name either folder.
    for candidate in (folder, *sorted(folder.glob(f"{folder.name}-*"))):
        if (candidate / "config.cfg").is_file():
            return candidate
    raise UsageError(
        f"{variable} is {folder}, which holds no config.cfg. "
        "Name the folder of a spaCy model, or unset the variable."
    )
