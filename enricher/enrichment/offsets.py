"""Adds to a result the places of its keyphrases in the document's fields."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import enricher
from enricher.enrichment.tagging_config import SourceText, TaggingConfig
from enricher.text.fields import field_values
from enricher.types import Json


def text_with_origins(config: TaggingConfig, source: Mapping[str, Any]) -> SourceText:
    """Returns a source's text, with the field that each of its strings comes from."""
    origins = [field for field in config.fields for _ in field_values(source, [field])]
    return replace(config.text(source), origins=origins)


def with_offsets(extractor: "enricher.Extractor", text: SourceText, result: Json) -> Json:
    """Returns a text's result with `offsets` in each keyphrase. It extracts the text again."""
    if not result["keyphrases"]:
        return result
    places = extractor.offsets(text.values, text.language, within=text.strings)
    firsts = {field: text.origins.index(field) for field in set(text.origins)}
    keyphrases = []
    for each in result["keyphrases"]:
        offsets = [
            {"field": field, "item": at.value - firsts[field], "start": at.start, "end": at.end}
            for at in places.get(each["key"], ())
            for field in [text.origins[at.value]]
        ]
        keyphrases.append(each | {"offsets": offsets})
    return result | {"keyphrases": keyphrases}
