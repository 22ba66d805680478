"""Where a source holds its text and how to extract from it, with no index involved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from enricher.enrichment.hashing import short_hash
from enricher.options import Options
from enricher.text.fields import DEFAULT_FIELDS, field_values, first_value, prose_values


@dataclass(frozen=True, slots=True)
class SourceText:
    """The text and stated language that are read from one document's source.

    Extraction reads `values`, which are the prose. The fingerprint hashes `strings`, which are all
    the strings in the source fields.
    """

    values: Sequence[str]
    language: str | None
    strings: Sequence[str] = ()

    @property
    def size(self) -> int:
        return sum(map(len, self.values))


@dataclass(frozen=True, kw_only=True)
class TaggingConfig:
    """Where a source holds its text, and the options to extract with. It needs no index."""

    fields: tuple[str, ...] = DEFAULT_FIELDS
    language_field: str | None = None
    options: Options = field(default_factory=Options)

    @property
    def input_fields(self) -> list[str]:
        return [*self.fields, *filter(None, [self.language_field])]

    def text(self, source: Mapping[str, Any]) -> SourceText:
        language = first_value(source, self.language_field) if self.language_field else None
        return SourceText(
            prose_values(source, self.fields), language, field_values(source, self.fields)
        )

    def settings_hash(self) -> str:
        """Returns a hash of the settings. It holds no version, so an upgrade does not change it."""
        return short_hash([self.fields, self.language_field, self.options.to_json()])
