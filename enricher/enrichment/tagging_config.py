"""Where a source holds its text and how to extract from it, with no index involved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from enricher.enrichment.drafting import Drafting
from enricher.enrichment.hashing import short_hash
from enricher.enrichment.own_tags import read_tags
from enricher.keys.vocabulary.edits import SPARED
from enricher.options import AUTO_ENCODER, Options
from enricher.text.fields import DEFAULT_FIELDS, encodable, field_values, first_value, prose_values


@dataclass(frozen=True, slots=True)
class SourceText:
    """The text and stated language that are read from one document's source.

    Extraction reads `values`, which are the prose. The fingerprint hashes `strings`, which are all
    the strings in the source fields. `tags` are those that people gave the document. `origins`
    has the field of each string, where offsets are wanted.
    """

    values: Sequence[str]
    language: str | None
    strings: Sequence[str] = ()
    tags: Sequence[str] = ()
    origins: Sequence[str] = ()

    @property
    def size(self) -> int:
        return sum(map(len, self.values))


@dataclass(frozen=True, kw_only=True)
class TaggingConfig:
    """Where a source holds its text, and the options to extract with. It needs no index."""

    fields: tuple[str, ...] = DEFAULT_FIELDS
    language_field: str | None = None
    options: Options = field(default_factory=Options)
    drafting: Drafting = field(default_factory=Drafting)

    @property
    def input_fields(self) -> list[str]:
        return [*self.fields, *filter(None, [self.language_field, self.drafting.tags_from])]

    def text(self, source: Mapping[str, Any]) -> SourceText:
        language = first_value(source, self.language_field) if self.language_field else None
        tags = read_tags(source, self.drafting.tags_from) if self.drafting.tags_from else ()
        if (plain := _plain_strings(source, self.fields)) is not None:
            return SourceText(plain, language, plain, tags)
        return SourceText(
            prose_values(source, self.fields), language, field_values(source, self.fields), tags
        )

    def settings_hash(self) -> str:
        """Returns a hash of the settings. It holds no version, so an upgrade does not change it."""
        options = self.options
        if options.taxonomy:
            taxonomy = {name: part for name, part in options.taxonomy.items() if name != SPARED}
            options = replace(options, taxonomy=taxonomy)
        else:  # The encoder then shapes tags only through the themes that were learnt with it.
            options = replace(options, encoder=AUTO_ENCODER)
        settings = [self.fields, self.language_field, options.to_json()]
        return short_hash([*settings, *filter(None, [self.drafting.tags_from])])


def _plain_strings(source: Mapping[str, Any], fields: Sequence[str]) -> list[str] | None:
    """Returns `field_values` if each is a string at the top of the source, and else None.

    Most sources are so, and following paths through them would be most of a watcher's work.
    """
    if "." in "".join([*fields, *map(str, source)]):
        return None
    strings = []
    for value in map(source.get, fields):
        if isinstance(value, str):
            if value and not value.isspace():
                strings.append(encodable(value))
        elif value is not None:
            return None
    return strings
