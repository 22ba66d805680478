"""A profile: every setting that shapes the result for an index, and the hashes made from it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

from enricher.options import Options
from enricher.text.fields import field_values, first_value

DEFAULT_TARGET = "keyphrases"


@dataclass(frozen=True)
class Text:
    """All that extraction reads of one document."""

    values: Sequence[str]
    language: str | None

    @property
    def size(self) -> int:
        return sum(map(len, self.values))


@dataclass(frozen=True)
class Profile:
    """`name` is the index, alias, pattern or data stream that `init` was given.

    `id` is new at each first `init`, so nothing left from a removed profile acts on its successor.
    `digest` is stored, not derived, so a release that adds an option makes no document stale.
    `newest_index` is the latest creation time among the indices at `init`; later ones count as new.
    `ingest_only` forbids updates: such an index is tagged before indexing, or not at all.
    """

    name: str
    id: str
    fields: tuple[str, ...]
    options: Options
    language_field: str | None = None
    target: str = DEFAULT_TARGET
    digest: str = ""
    generation: int = 0
    newest_index: int = 0
    ingest_only: bool = False
    retired: bool = False

    @property
    def meta_field(self) -> str:
        return f"{self.target}_meta"

    @property
    def read_fields(self) -> list[str]:
        """The part of a source that tells whether it is stale, and how to tag it."""
        language = [self.language_field] if self.language_field else []
        return [*self.fields, *language, self.target, self.meta_field]

    def text(self, source: Mapping[str, Any]) -> Text:
        language = first_value(source, self.language_field) if self.language_field else None
        return Text(field_values(source, self.fields), language)

    def fingerprint(self, text: Text) -> str:
        hashed = blake2b(self.digest.encode(), digest_size=16)
        for value in (text.language or "", *text.values):
            # UTF-8 never holds this byte, so no two lists of values run together alike.
            hashed.update(b"\xff" + value.encode())
        return hashed.hexdigest()

    def shape_digest(self) -> str:
        """Package and model versions stay out: a rolling upgrade must not rewrite the index."""
        return short_hash([self.fields, self.language_field, self.options.to_json()])

    def sealed(self) -> "Profile":
        return replace(self, digest=self.shape_digest())

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"options": self.options.to_json()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Profile":
        parsed = {
            "fields": tuple(stored["fields"]),
            "options": Options.from_json(stored["options"]),
        }
        return cls(**{**stored, **parsed})


def short_hash(value: Any) -> str:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()
