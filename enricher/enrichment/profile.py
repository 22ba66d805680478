"""A profile: every setting that shapes the result for an index, and the hashes made from it."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any

from enricher.enrichment.output_fields import (
    DEFAULT_TARGET,
    ENTITY_FIELDS,
    SUBJECT_LABELS,
    SUBJECTS,
    OutputFields,
    Redo,
)
from enricher.learnt import upgraded
from enricher.options import OWN_ENCODERS, Options, Vocabulary
from enricher.results import Extraction
from enricher.text.fields import DEFAULT_FIELDS, field_values, first_value, prose_values
from enricher.types import Json


@dataclass(frozen=True, slots=True)
class Text:
    """All that extraction reads of one document. The fingerprint takes `strings`, which hold it."""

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

    def text(self, source: Mapping[str, Any]) -> Text:
        language = first_value(source, self.language_field) if self.language_field else None
        return Text(prose_values(source, self.fields), language, field_values(source, self.fields))

    def shape_digest(self) -> str:
        """A hash of these settings. Versions stay out, or an upgrade would rewrite the index."""
        return short_hash([self.fields, self.language_field, self.options.to_json()])


@dataclass(frozen=True)
class Basis:
    """A profile's digest and vocabulary, from before a change of nothing but the vocabulary."""

    digest: str
    vocabulary: Vocabulary


@dataclass(frozen=True, kw_only=True)
class Profile(TaggingConfig):
    """How the index, alias, pattern or data stream called `name` is tagged.

    `id` is new at each first `init`, so nothing left from a removed profile acts on its successor.
    `digest` is the shape digest as it was when saved, so no release can make a document stale.
    `newest_index` is the latest creation time among the indices at `init`; later ones count as new.
    `ingest_only` forbids updates: such an index is tagged before indexing, or not at all.
    `ignore_versions` is the user's word that no writer sets versions, so a write may raise them.

    The profile learns again by itself once its indices hold `learn_at` documents, or never if that
    is 0. `retaggings` counts the changes that it made by itself, after each of which watchers tag
    the older documents again. `recreated` is set from when all its indices are found replaced until
    the new ones have documents to show whether they hold another collection.

    A change of vocabulary keeps the `basis` that documents are stamped with, and alters only the
    fingerprints of those that it could affect. `revision` counts such changes, and `settled` is the
    last that every document has been checked against.
    """

    name: str
    id: str
    target: str = DEFAULT_TARGET
    digest: str = ""
    generation: int = 0
    newest_index: int = 0
    ingest_only: bool = False
    retired: bool = False
    basis: Basis | None = None
    revision: int = 0
    settled: int = 0
    ignore_versions: bool = False
    learn_at: int = 0
    retaggings: int = 0
    recreated: bool = False

    def succeeding(self, previous: "Profile | None") -> "Profile":
        """These settings, with the digest and basis that they have when they follow `previous`."""
        if previous is None:
            return replace(self, digest=self.shape_digest())
        kept = {
            name: getattr(previous, name) for name in ("digest", "basis", "revision", "settled")
        }
        own, shape = replace(self, **kept), self.shape_digest()
        if shape == previous.shape_digest():
            return own
        if shape != previous.with_vocabulary(self.options.vocabulary).shape_digest():
            return replace(
                own, digest=shape, basis=None, revision=own.revision + bool(own.revision)
            )
        basis = previous.basis or Basis(previous.digest, previous.options.vocabulary)
        return replace(
            own, digest=short_hash([shape, basis.digest]), basis=basis, revision=own.revision + 1
        )

    def with_vocabulary(self, vocabulary: Vocabulary) -> "Profile":
        return replace(self, options=replace(self.options, vocabulary=vocabulary))

    @property
    def has_learnt(self) -> bool:
        """False too for one that has forgotten, and keeps only which keys to hide from tenants."""
        return bool(self.options.learnt and self.options.learnt["documents"])

    @property
    def stamp(self) -> str:
        """What a document that is tagged under this profile holds as its `profile`."""
        return self.basis.digest if self.basis else self.digest

    @cached_property
    def output(self) -> OutputFields:
        entities = tuple(ENTITY_FIELDS) if self.options.entities else ()
        subjects = (SUBJECTS, SUBJECT_LABELS) if self.options.taxonomy else ()
        return OutputFields(self.target, entities + subjects)

    @cached_property
    def _changes_for(self) -> Callable[[Sequence[str]], list[str]]:
        if self.basis is None:
            return lambda values: []
        from enricher.keys.vocabulary.changes import ChangedEntries  # It brings numpy.

        return ChangedEntries(self.basis.vocabulary, self.options)

    def __getstate__(self) -> Json:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def read_fields(self) -> list[str]:
        """The part of a source that tells whether it is stale, and how to tag it."""
        return [*self.input_fields, *self.output.names]

    @property
    def current_query(self) -> Json:
        """Matches the documents tagged under this profile; their text may have changed since."""
        return {"term": {self.output.meta_path("profile"): self.stamp}}

    @property
    def outdated_query(self) -> Json:
        """Matches the documents never tagged, or tagged under an earlier profile."""
        return {"bool": {"must_not": self.current_query}}

    def fingerprint(self, text: Text) -> str:
        hashed = blake2b(self.stamp.encode(), digest_size=16)
        for value in (text.language or "", *text.strings):
            # UTF-8 never holds this byte, so no two lists of values run together alike.
            hashed.update(b"\xff" + value.encode())
        for change in self._changes_for(text.values):
            hashed.update(b"\xfe" + change.encode(errors="replace"))
        return hashed.hexdigest()

    def is_stale(self, source: Mapping[str, Any], redo: Redo | None = None) -> bool:
        return self.output.are_stale(source, self.fingerprint(self.text(source)), redo or Redo())

    def needs_tags(self, source: Mapping[str, Any], redo: Redo | None = None) -> bool:
        """Whether a source is stale and ours to tag."""
        return not self.output.holds_own_value(source) and self.is_stale(source, redo)

    def output_values(self, text: Text, found: Extraction) -> Json:
        return self.output.values(found, self.fingerprint(text), self.stamp, self.generation)

    def to_json(self) -> Json:
        plain = self.__getstate__()
        if self.basis:
            plain["basis"] = {
                "digest": self.basis.digest,
                "vocabulary": self.basis.vocabulary.to_json(),
            }
        return plain | {"options": self.options.to_json()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Profile":
        parsed: Json = dict(stored, fields=tuple(stored["fields"]))
        parsed.pop("extras", None)  # Documents list their own.
        encoder = {"encoder": OWN_ENCODERS} if stored["options"].get("taxonomy") else {}
        options = encoder | stored["options"]
        if learnt := options.get("learnt"):
            options["learnt"] = upgraded(learnt)
        parsed["options"] = Options.from_json(options)
        if basis := stored.get("basis"):
            parsed["basis"] = Basis(basis["digest"], Vocabulary(**basis["vocabulary"]))
        return cls(**parsed)


def short_hash(value: Any) -> str:
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8).hexdigest()
