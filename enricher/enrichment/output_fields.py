"""The fields that a tagged document gains: their names, mapping, values and queries."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any, Literal, NamedTuple

from enricher.errors import UsageError
from enricher.results import ENTITY_TYPES, Extraction
from enricher.types import Json

FORMAT = 1
DEFAULT_TARGET = "keyphrases"
ENTITY_FIELDS = dict(zip(("people", "organizations", "places"), ENTITY_TYPES, strict=True))
SUBJECTS, SUBJECT_LABELS = "subjects", "subject_labels"
THEME = "theme"
EXTRAS = (*ENTITY_FIELDS, SUBJECTS, SUBJECT_LABELS, THEME)

# The most characters of a failure's reason that a document stores.
_LONGEST_REASON = 500


@dataclass(frozen=True)
class Redo:
    """Which documents to tag again although their fingerprint matches.

    Those written at `generation` or later have been redone, which lets the work resume.
    """

    which: Literal["none", "failed", "all"] = "none"
    generation: int = 0


class Assigned(NamedTuple):
    """The ids of a document's subjects and theme before any edit, and the edits' effect on them."""

    subjects: list[str]
    theme: str | None
    effect: object


@dataclass(frozen=True)
class OutputFields:
    """Our fields in a document: `target` for the keyphrases, and the others named after it.

    `extras` are those of entities, subjects and the theme. A document's meta object lists those
    that we ever wrote there, so that one whose option is turned off is emptied, and `remove` takes
    it out.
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
        keyword, meta = (shipped["properties"][name] for name in OutputFields().names)
        return dict.fromkeys(self.names, keyword) | {self.meta: meta}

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
            lists[THEME] = [extraction.theme.label] if extraction.theme else []
            written |= {self.extra(name): _stored(name, lists[name]) for name in self.extras}
            printed = extraction.to_json()
            written[self.meta] |= {name: printed.get(name, []) for name in ("entities", "subjects")}
            written[self.meta] |= {
                name: [each.label for each in extraction.entities or () if each.type == kind]
                for name, kind in ENTITY_FIELDS.items()
                if name in self.extras
            }
            written[self.meta]["fields"] = {name: len(lists[name]) for name in self.extras}
            if THEME in self.extras:
                written[self.meta][THEME] = printed.get(THEME)
            if self.has_assigned:
                written[self.meta]["unedited"] = extraction.unedited and {
                    SUBJECTS: [each.id for each in extraction.unedited.subjects],
                    THEME: extraction.unedited.theme and extraction.unedited.theme.id,
                    "effect": extraction.unedited.effect,
                }
        return written

    @property
    def has_assigned(self) -> bool:
        """Whether it has subjects or a theme, which the vocabulary edits after assigning."""
        return SUBJECTS in self.extras or THEME in self.extras

    def assigned(self, source: Mapping[str, Any]) -> "Assigned":
        """Returns what a source was assigned. Writers can put anything there, so it is checked."""
        meta = self.stored_meta(source) if self.has_assigned else {}
        if isinstance(unedited := meta.get("unedited"), dict):
            subjects, theme = unedited.get(SUBJECTS), unedited.get(THEME)
            effect = unedited.get("effect")
        else:
            subjects, theme, effect = meta.get(SUBJECTS), meta.get(THEME), None
        ids = list(filter(None, map(_id, subjects if isinstance(subjects, list) else ())))
        return Assigned(ids, _id(theme), effect)

    def replacing(self, source: Mapping[str, Any], values: Json) -> Json:
        """Returns `values`, plus empty lists for the fields that only an earlier profile filled."""
        left = {n: count for n, count in self._written(source).items() if n not in self.extras}
        if not left:
            return values
        meta = {"entities": [], "subjects": [], **values[self.meta]}
        meta["fields"] = dict.fromkeys(left, 0) | meta.get("fields", {})
        stored = self.stored_meta(source)
        meta = {name: None for name in (THEME, "unedited") if name in stored} | meta
        meta = {name: [] for name in ENTITY_FIELDS if name in left} | meta
        emptied = {self.extra(name): _stored(name, []) for name, count in left.items() if count}
        return values | emptied | {self.meta: meta}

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
        if meta := self.stored_meta(source):
            filled = {name for name, count in self._written(source).items() if count}
            theme = meta.get(THEME)
            if isinstance(theme, dict) and source.get(self.extra(THEME)) != theme.get("label"):
                filled.discard(THEME)
            names = tuple(self.extra(name) for name in self.extras if name not in filled)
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
    def only_shown(self) -> list[str]:
        """The paths of the meta object's longest members, which have no say in what is stale."""
        members = ("labels", "further", "entities", "subjects.reason", *ENTITY_FIELDS)
        return list(map(self.meta_path, members))

    @property
    def tagged_query(self) -> Json:
        """Matches the documents that bear our fields, stale or not."""
        return {"exists": {"field": self.meta_path("status")}}


def _stored(name: str, values: list[str]) -> list[str] | str | None:
    """Returns an extra field's value. The theme's is a label or null, and the rest are lists."""
    return next(iter(values), None) if name == THEME else values


def _id(stored: object) -> str | None:
    """Returns the id of a stored subject or theme, which is an object or the id alone."""
    id = stored.get("id") if isinstance(stored, dict) else stored
    return id if isinstance(id, str) else None
