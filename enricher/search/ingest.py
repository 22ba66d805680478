"""Tagging before indexing: the same two fields that a worker would write."""

import logging
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from enricher.engine.cluster import Json
from enricher.enrichment.enrich import extract_isolated
from enricher.enrichment.output_fields import stamp
from enricher.enrichment.profile import Profile

if TYPE_CHECKING:
    from enricher.extractor import Extractor

log = logging.getLogger(__name__)

_MOST_EXTRACTORS = 64
_EXTRACTORS: dict[str, "Extractor"] = {}


def stamps(profile: Profile, sources: Sequence[Mapping[str, Any]]) -> list[Json]:
    """A document that makes extraction raise is stamped `failed`, and costs the others nothing."""
    if not sources:
        return []
    texts = [profile.text(source) for source in sources]
    extractions = extract_isolated(_extractor(profile), texts)
    for each in extractions:
        if each.status == "failed":
            log.warning("A document is marked as failed. %s", each.reason)
    return [
        stamp(profile, text, extraction, profile.generation)
        for text, extraction in zip(texts, extractions, strict=True)
    ]


def _extractor(profile: Profile) -> "Extractor":
    from enricher.extractor import Extractor

    if (found := _EXTRACTORS.get(profile.digest)) is None:
        found = Extractor.from_options(profile.options)
        # A model that will not load is no document's fault.
        found.load()
        if len(_EXTRACTORS) >= _MOST_EXTRACTORS:
            _EXTRACTORS.clear()
        _EXTRACTORS[profile.digest] = found
    return found
