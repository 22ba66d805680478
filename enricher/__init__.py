"""Keyphrases for Elasticsearch and OpenSearch documents.

The names in `__all__` are the public Python surface. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from enricher.errors import EnricherError
from enricher.options import Vocabulary
from enricher.results import Extraction, Keyphrase

if TYPE_CHECKING:
    from enricher.extractor import Extractor

__all__ = ["EnricherError", "Extraction", "Extractor", "Keyphrase", "Vocabulary"]

# Loaded on first use: they pull in numpy and spaCy, which `enricher --help` must not.
_HEAVY = {"Extractor": "enricher.extractor"}


def __getattr__(name: str) -> Any:
    if name not in _HEAVY:
        raise AttributeError(f"module 'enricher' has no attribute {name!r}")
    return getattr(import_module(_HEAVY[name]), name)
