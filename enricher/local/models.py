"""Installs spaCy's language models from conda-forge."""

from pathlib import Path

from enricher.cache import cache_folder
from enricher.errors import UsageError
from enricher.languages.grammar import grammar_for
from enricher.local.conda import InstallError, staging, unpack_first
from enricher.text.models import (
    LANGUAGE_NAMES,
    SHIPPED_MODELS,
    cached_models,
    installed_models,
    spacy_models,
    unknown_language,
)

MODEL_VERSION = "3.8.0"


def install_model(code: str) -> Path:
    """The language's model folder, downloaded into the cache unless there is one already."""
    return installed_models().get(code) or download_model(code, cache_folder() / "models")


def install_spacy_model(code: str) -> Path:
    """Returns the folder of spaCy's model for a language, downloaded if need be.

    It does so even where our own tagger is the one in use.
    """
    if installed_models().get(code) != SHIPPED_MODELS / code:
        return install_model(code)
    return spacy_models().get(code) or download_model(code, cache_folder() / "models")


def download_model(code: str, folder: Path) -> Path:
    """The language's model in `folder`, downloaded unless it is there."""
    if code not in LANGUAGE_NAMES:
        raise UsageError(unknown_language(code))
    if present := cached_models(folder).get(code):
        return present
    with staging(folder, code) as scratch:
        return cached_models(folder).get(code) or _download(code, folder, scratch)


def _download(code: str, folder: Path, scratch: Path) -> Path:
    genre = "web" if code in ("en", "zh") else "news"
    packages = [f"{code}_core_{genre}_{size}" for size in grammar_for(code).model_sizes[:2]]
    specs = [f"spacy-model-{package} =={MODEL_VERSION}" for package in packages]
    prefix = unpack_first(f"the {LANGUAGE_NAMES[code]} model", specs, scratch)
    config = next(prefix.glob("site-packages/*/*/config.cfg"), None) if prefix else None
    if config is None:
        raise InstallError(
            f"conda-forge has no {LANGUAGE_NAMES[code]} model for spaCy {MODEL_VERSION}. "
            f"Run: python -m spacy download {packages[0]}"
        )
    return config.parent.rename(folder / config.parent.parent.name)
