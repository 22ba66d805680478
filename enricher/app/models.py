"""`models`: installs and lists the language models."""

import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from enricher.errors import EnricherError, UsageError
from enricher.subjects.encoders.choice import has_libraries
from enricher.subjects.encoders.folders import usual_folder
from enricher.text.models import LANGUAGE_NAMES, installed_models, unknown_language

log = logging.getLogger(__name__)


def install(codes: Sequence[str]) -> Iterator[dict[str, str]]:
    """Installs each language's model unless it is there, and yields its description.

    With the extra `meaning`, it installs the language's encoder too.
    """
    from enricher.local.models import install_spacy_model  # Its installer is slow to import.

    codes = list(dict.fromkeys(code.lower() for code in codes))
    known = {*LANGUAGE_NAMES, *installed_models()}
    if unknown := [code for code in codes if code not in known]:
        raise UsageError(unknown_language(unknown[0]))
    for code in codes:
        yield _describe(code, install_spacy_model(code))
        if has_libraries():
            from enricher.local.encoders import install_encoder

            try:
                install_encoder(usual_folder(code))
            except EnricherError as error:  # Keyphrases do not need it.
                log.warning("%s", error)


def installed() -> list[dict[str, str]]:
    return [_describe(code, folder) for code, folder in installed_models().items()]


def _describe(code: str, folder: Path) -> dict[str, str]:
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
    except (OSError, ValueError):
        meta = {}
    return {
        "language": code,
        "model": f"{meta.get('lang', code)}_{meta['name']}" if "name" in meta else folder.name,
        "version": meta.get("version") or "unknown",
        "license": meta.get("license") or "unknown",
        "path": str(folder),
    }
