"""Keyphrases for Elasticsearch and OpenSearch documents.

The names in `__all__` are the public Python surface. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from enricher.errors import EnricherError, UsageError
from enricher.options import Vocabulary
from enricher.results import Entity, Extraction, Keyphrase, Offset, Subject, Theme

if TYPE_CHECKING:
    from enricher.extractor import Extractor
    from enricher.files.taxonomies import read_taxonomy
    from enricher.index import KeyphraseIndex
    from enricher.pipeline.state.profiles import NoProfileError
    from enricher.search.view import NoIndexError

__all__ = [
    "EnricherError",
    "Entity",
    "Extraction",
    "Extractor",
    "Keyphrase",
    "KeyphraseIndex",
    "NoIndexError",
    "NoProfileError",
    "Offset",
    "Subject",
    "Theme",
    "UsageError",
    "Vocabulary",
    "read_taxonomy",
]

# Loaded on first use: they pull in numpy, spaCy or pydantic, which `enricher --help` must not.
_HEAVY = {
    "Extractor": "enricher.extractor",
    "KeyphraseIndex": "enricher.index",
    "NoIndexError": "enricher.search.view",
    "NoProfileError": "enricher.pipeline.state.profiles",
    "read_taxonomy": "enricher.files.taxonomies",
}


def __getattr__(name: str) -> Any:
    if name not in _HEAVY:
        raise AttributeError(f"module 'enricher' has no attribute {name!r}")
    return getattr(import_module(_HEAVY[name]), name)
