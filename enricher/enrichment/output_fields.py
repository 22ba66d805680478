"""The fields that a tagged document gains: their names, mapping, values and queries."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any, Literal

from enricher.errors import UsageError
from enricher.results import ENTITY_TYPES, Extraction
from enricher.types import Json

FORMAT = 1
DEFAULT_TARGET = "keyphrases"
ENTITY_FIELDS = dict(zip(("people", "organizations", "places"), ENTITY_TYPES, strict=True))
SUBJECTS, SUBJECT_LABELS = "subjects", "subject_labels"
EXTRAS = (*ENTITY_FIELDS, SUBJECTS, SUBJECT_LABELS)

# The most characters of a failure's reason that a document stores.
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
    """Our fields in a document: `target` for the keyphrases, and the others named after it.

    `extras` are those of entities and subjects. A document's meta object lists those that we ever
    wrote there, so that one whose option is turned off is emptied, and `remove` takes it out.
    """

    target: str = DEFAULT_TARGET
    extras: tuple[str, ...] = ()

    @classmethod
    def named(cls, target: str) -> "OutputFields":
        """Returns the fields for a target that the user named. Raises UsageError for a bad name."""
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
        return self.target, self.meta, *map(self.extra, self.extras)

    def extra(self, name: str) -> str:
        return f"{self.target}_{name}"

    def mapping(self) -> Json:
        """The mapping's `properties`, from `mappings/fields.json`."""
        shipped = json.loads(files("enricher_mappings").joinpath("fields.json").read_text())
        properties = {
            k.replace(DEFAULT_TARGET, self.target): v for k, v in shipped["properties"].items()
        }
        return properties | dict.fromkeys(map(self.extra, self.extras), properties[self.target])

    def values(
        self, extraction: Extraction, fingerprint: str, digest: str, generation: int
    ) -> Json:
        """Returns the values of our fields for one extraction.

        Every member is there even if it is empty, since an update merges objects and would keep an
        old one.
        """
        written: Json = {
            self.target: [each.key for each in extraction.keyphrases],
            self.meta: {
                "status": extraction.status,
                "reason": extraction.reason and extraction.reason[:_LONGEST_REASON],
                "language": extraction.language,
                "scores": [each.score for each in extraction.keyphrases],
                "labels": [each.label for each in extraction.keyphrases],
                "further": list(extraction.further),
                "fingerprint": fingerprint,
                "profile": digest,
                "generation": generation,
                "format": FORMAT,
            },
        }
        if self.extras:
            concepts = [
                *((each.id, each.label) for each in extraction.subjects or ()),
                *extraction.broader,
            ]
            lists = {
                name: [each.key for each in extraction.entities or () if each.type == kind]
                for name, kind in ENTITY_FIELDS.items()
            }
            lists[SUBJECTS] = [id for id, _ in concepts]
            lists[SUBJECT_LABELS] = list(dict.fromkeys(label for _, label in concepts))
            written |= {self.extra(name): lists[name] for name in self.extras}
            printed = extraction.to_json()
            written[self.meta] |= {name: printed.get(name, []) for name in ("entities", "subjects")}
            written[self.meta]["fields"] = {name: len(lists[name]) for name in self.extras}
        return written

    def replacing(self, source: Mapping[str, Any], values: Json) -> Json:
        """Returns `values`, plus empty lists for the fields that only an earlier profile filled."""
        left = {n: count for n, count in self._written(source).items() if n not in self.extras}
        if not left:
            return values
        meta = {"entities": [], "subjects": [], **values[self.meta]}
        meta["fields"] = dict.fromkeys(left, 0) | meta.get("fields", {})
        return (
            values | {self.extra(n): [] for n, count in left.items() if count} | {self.meta: meta}
        )

    def stored_meta(self, source: Mapping[str, Any]) -> Json:
        """A source's meta object if it is ours, or else an empty one."""
        meta = source.get(self.meta)
        is_ours = isinstance(meta, dict) and meta.get("fingerprint") and "format" in meta
        return source[self.meta] if is_ours else {}

    def holds_user_value(self, source: Mapping[str, Any]) -> bool:
        """Whether the user has put something of their own where we would write."""
        return bool(self._user_fields(source))

    def user_value_reason(self, source: Mapping[str, Any]) -> str:
        """Returns the message for a document that `holds_user_value`."""
        names = " and ".join(map(repr, self._user_fields(source)))
        return f"The document has its own value in {names}"

    def _user_fields(self, source: Mapping[str, Any]) -> list[str]:
        """Returns those of our fields that hold a value which we did not write."""
        names = self.names
        if self.stored_meta(source):
            names = tuple(self.extra(n) for n in self.extras if not self._written(source).get(n))
        return [name for name in names if source.get(name) not in (None, [], {}, "")]

    def _written(self, source: Mapping[str, Any]) -> Json:
        """How many values we wrote into each of the extra fields."""
        counts = self.stored_meta(source).get("fields")
        return {n: counts[n] for n in EXTRAS if n in counts} if isinstance(counts, dict) else {}

    def are_stale(self, source: Mapping[str, Any], fingerprint: str, redo: Redo) -> bool:
        """Whether our fields in a source must be written again, given its text's fingerprint."""
        meta = self.stored_meta(source)
        if meta.get("fingerprint") != fingerprint:
            return True
        written = self._written(source)
        if any(count for name, count in written.items() if name not in self.extras):
            return True  # An update that was tagged before indexing left an earlier profile's.
        counts = {self.extra(name): count for name, count in written.items()}
        if any(
            n and not source.get(f) for f, n in (counts | {self.target: meta.get("scores")}).items()
        ):
            return True  # A writer kept the meta object and dropped a field.
        generation = meta.get("generation")
        redone = isinstance(generation, int) and generation >= redo.generation
        return not redone and redo.which in ("all", meta.get("status"))

    def removed_from(self, source: Json) -> Json:
        """Returns the source without any field that we wrote. A user's values stay."""
        widest = replace(self, extras=(*self.extras, *self._written(source)))
        user_fields, names = widest._user_fields(source), widest.names
        if user_fields and not self.stored_meta(source):
            return source
        return {k: v for k, v in source.items() if k in user_fields or k not in names}

    def meta_path(self, name: str) -> str:
        """The path of a member of the meta object, for queries and aggregations."""
        return f"{self.meta}.{name}"

    @property
    def tagged_query(self) -> Json:
        """Matches the documents that bear our fields, stale or not."""
        return {"exists": {"field": self.meta_path("status")}}
