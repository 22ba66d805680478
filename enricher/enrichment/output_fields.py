"""The fields that a tagged document gains: their names, mapping, values and queries."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

from enricher.errors import UsageError
from enricher.results import Extraction
from enricher.types import Json

FORMAT = 1
DEFAULT_TARGET = "keyphrases"

_LONGEST_REASON = 500


@dataclass(frozen=True)
class Redo:
    """Which documents to tag again although their fingerprint matches.

    Those written at `generation` or later have been redone, which lets the work resume.
    """

    which: Literal["none", "failed", "all"] = "none"
    generation: int = 0


@dataclass(frozen=True)
class OutputFields:
    """Our fields in a document: `target` for the keyphrases, and the others named after it."""

    target: str = DEFAULT_TARGET

    @classmethod
    def named(cls, target: str) -> "OutputFields":
        if not re.fullmatch(r"[A-Za-z][\w-]*", target):
            raise UsageError(
                f"{target!r} cannot be the target field. Use a plain name such as {DEFAULT_TARGET}."
            )
        return cls(target)

    @property
    def meta(self) -> str:
        return f"{self.target}_meta"

    @property
    def names(self) -> tuple[str, ...]:
        return self.target, self.meta

    @property
    def own_value(self) -> str:
        """The reason given for a document that `holds_own_value`."""
        return f"The document has its own value in {' or '.join(map(repr, self.names))}"

    def mapping(self) -> Json:
        """The mapping's `properties`, from `mappings/fields.json`."""
        shipped = json.loads(files("enricher_mappings").joinpath("fields.json").read_text())
        return {k.replace(DEFAULT_TARGET, self.target): v for k, v in shipped["properties"].items()}

    def values(self, found: Extraction, fingerprint: str, digest: str, generation: int) -> Json:
        """What to write. Every key is there, since an update merges objects and keeps old keys."""
        return {
            self.target: [each.key for each in found.keyphrases],
            self.meta: {
                "status": found.status,
                "reason": found.reason and found.reason[:_LONGEST_REASON],
                "language": found.language,
                "scores": [each.score for each in found.keyphrases],
                "labels": [each.label for each in found.keyphrases],
                "further": list(found.further),
                "fingerprint": fingerprint,
                "profile": digest,
                "generation": generation,
                "format": FORMAT,
            },
        }

    def stored_meta(self, source: Mapping[str, Any]) -> Json:
        """A source's meta object if it is ours, or else an empty one."""
        meta = source.get(self.meta)
        is_ours = isinstance(meta, dict) and meta.get("fingerprint") and "format" in meta
        return source[self.meta] if is_ours else {}

    def holds_own_value(self, source: Mapping[str, Any]) -> bool:
        """Whether the user has put something of their own where we would write."""
        return not self.stored_meta(source) and any(
            source.get(name) not in (None, [], {}, "") for name in self.names
        )

    def are_stale(self, source: Mapping[str, Any], fingerprint: str, redo: Redo) -> bool:
        meta = self.stored_meta(source)
        if meta.get("fingerprint") != fingerprint:
            return True
        if meta.get("scores") and not source.get(self.target):
            return True  # A writer kept the meta object and dropped the keyphrases.
        generation = meta.get("generation")
        redone = isinstance(generation, int) and generation >= redo.generation
        return not redone and redo.which in ("all", meta.get("status"))

    def removed_from(self, source: Json) -> Json:
        if self.holds_own_value(source):
            return source
        return {name: value for name, value in source.items() if name not in self.names}

    def meta_path(self, name: str) -> str:
        """The path of a member of the meta object, for queries and aggregations."""
        return f"{self.meta}.{name}"

    @property
    def tagged_query(self) -> Json:
        """Matches the documents that bear our fields, stale or not."""
        return {"exists": {"field": self.meta_path("status")}}
