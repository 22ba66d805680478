"""Finds the spaCy model for a language, without importing spaCy."""

from pathlib import Path

from enricher.cache import cache_folder
from enricher.errors import MissingModelError


def installed_models() -> dict[str, Path]:
    """Each installed language's model folder, English first."""
    found = {
        config.parent.name.split("_")[0]: config.parent
        for config in sorted(cache_folder().glob("models/*/config.cfg"))
    }
    return dict(sorted(found.items(), key=lambda item: (item[0] != "en", item[0])))


def model_folder(language: str) -> Path:
    """The folder to give `spacy.load`."""
    try:
        return installed_models()[language]
    except KeyError:
        raise MissingModelError(
            f"No model for language {language!r} is installed. "
            f"Run: enricher models install {language}"
        ) from None
