"""A profile: every setting that shapes the result for an index, and the hashes made from it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from enricher.enrichment.output_fields import OutputFields, Redo
from enricher.options import Options
from enricher.results import Extraction
from enricher.text.fields import DEFAULT_FIELDS, field_values, first_value
from enricher.types import Json


@dataclass(frozen=True, slots=True)
class Text:
    """All that extraction reads of one document."""

    values: Sequence[str]
    language: str | None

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

    def text(self, source: Mapping[str, Any]) -> Text:
        language = first_value(source, self.language_field) if self.language_field else None
        return Text(field_values(source, self.fields), language)

    def shape_digest(self) -> str:
        """A hash of these settings. Versions stay out, or an upgrade would rewrite the index."""
        return short_hash([self.fields, self.language_field, self.options.to_json()])


@dataclass(frozen=True, kw_only=True)
class Profile(TaggingConfig):
    """How the index, alias, pattern or data stream called `name` is tagged.

    `id` is new at each first `init`, so nothing left from a removed profile acts on its successor.
    `digest` is the shape digest as it was when saved, so no release can make a document stale.
    `newest_index` is the latest creation time among the indices at `init`; later ones count as new.
    `ingest_only` forbids updates: such an index is tagged before indexing, or not at all.
    """

    name: str
    id: str
    output: OutputFields = field(default_factory=OutputFields)
    digest: str = ""
    generation: int = 0
    newest_index: int = 0
    ingest_only: bool = False
    retired: bool = False

    @property
    def read_fields(self) -> list[str]:
        """The part of a source that tells whether it is stale, and how to tag it."""
        return [*self.input_fields, *self.output.names]

    @property
    def current_query(self) -> Json:
        """Matches the documents tagged under this profile; their text may have changed since."""
        return {"term": {self.output.meta_path("profile"): self.digest}}

    @property
    def outdated_query(self) -> Json:
        """Matches the documents never tagged, or tagged under an earlier profile."""
        return {"bool": {"must_not": self.current_query}}

    def fingerprint(self, text: Text) -> str:
        hashed = blake2b(self.digest.encode(), digest_size=16)
        for value in (text.language or "", *text.values):
            # UTF-8 never holds this byte, so no two lists of values run together alike.
            hashed.update(b"\xff" + value.encode())
        return hashed.hexdigest()

    def is_stale(self, source: Mapping[str, Any], redo: Redo | None = None) -> bool:
        return self.output.are_stale(source, self.fingerprint(self.text(source)), redo or Redo())

    def needs_tags(self, source: Mapping[str, Any], redo: Redo | None = None) -> bool:
        """Whether a source is stale and ours to tag."""
        return not self.output.holds_own_value(source) and self.is_stale(source, redo)

    def output_values(self, text: Text, found: Extraction, generation: int | None = None) -> Json:
        generation = self.generation if generation is None else generation
        return self.output.values(found, self.fingerprint(text), self.digest, generation)

    def to_json(self) -> Json:
        plain = {name: value for name, value in vars(self).items() if name != "output"}
        return plain | {"options": self.options.to_json(), "target": self.output.target}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Profile":
        parsed: Json = dict(stored, fields=tuple(stored["fields"]))
        parsed["options"] = Options.from_json(stored["options"])
        return cls(output=OutputFields(parsed.pop("target")), **parsed)


def short_hash(value: Any) -> str:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()
