"""Tagging before indexing: the same two fields that a worker would write."""

import logging
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from enricher.engine.cluster import Json
from enricher.pipeline.profile import Profile, Text
from enricher.pipeline.stamp import stamp
from enricher.results import Extraction

if TYPE_CHECKING:
    from enricher.extractor import Extractor

log = logging.getLogger(__name__)


class Stamper:
    def __init__(self, profile: Profile) -> None:
        from enricher.extractor import Extractor

        self.digest = profile.digest
        self._extractor: Extractor = Extractor.from_options(profile.options)

    def stamps(self, profile: Profile, sources: Sequence[Mapping[str, Any]]) -> list[Json]:
        texts = [profile.text(source) for source in sources]
        return [
            stamp(profile, text, extraction, profile.generation)
            for text, extraction in zip(texts, self._extract(texts), strict=True)
        ]

    def _extract(self, texts: Sequence[Text]) -> list[Extraction]:
        try:
            values = [text.values for text in texts]
            return self._extractor.extract_many(values, [text.language for text in texts])
        except Exception as error:
            if len(texts) > 1:
                return [self._extract([text])[0] for text in texts]
            return [Extraction("failed", None, reason=f"Extraction raised {error!r}")]
