"""A profile: the saved settings that shape an index's tags, and the values that identify it.

Three values say which profile or which settings are meant:

`id` identifies one profile, from its first `init` until `remove`. Cursors, claims, failure records
and batches hold it, so nothing left from a removed profile acts on a successor with its `name`.

`digest` identifies the settings. It changes with every saved change of them, an edit of the
vocabulary included. A batch holds it, and a worker drops a batch whose digest is not the profile's.
It is stored and never computed again, so that no upgrade can change it. To compare settings that
are not saved yet, there is `settings_hash()`.

`stamp` identifies the settings apart from edits of the vocabulary. It is derived: the digest, or
after such edits the digest from before the first of them. A tagged document stores it as its
`profile`, and its fingerprint begins with it. So a new stamp makes every document stale, while an
edit makes stale only those whose text, subjects or theme it affects.

Three counters say which documents must be looked at again:

`generation` rises when `backfill --force` or `--retry-failed` starts, or a copy does. Each write
stores it, so that an interrupted run can tell which documents it has redone.

`vocabulary_revision` rises with each edit of the vocabulary, and a whole backfill then raises
`checked_revision` to match. Until then `has_unchecked_edits` is true, and `status`, the page and
`vocabulary` take it that any document may be stale. `unreached` then has the uuids of the indices
that this backfill could not write to.

`retaggings` rises when the profile changes by itself, as it does when it learns again. Cursors
store it, and a watcher that finds a lower number in them goes through the index again.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import cache, cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from enricher.enrichment.drafting import Drafting
from enricher.enrichment.hashing import short_hash
from enricher.enrichment.output_fields import (
    DEFAULT_TARGET,
    ENTITY_FIELDS,
    SUBJECT_LABELS,
    SUBJECTS,
    THEME,
    Assigned,
    OutputFields,
    Redo,
)
from enricher.enrichment.tagging_config import SourceText, TaggingConfig
from enricher.keys.vocabulary.edits import SPARED, Entry, changes_between, entries
from enricher.learnt import upgraded
from enricher.options import OWN_ENCODERS, Options, Vocabulary
from enricher.results import Extraction
from enricher.types import Json

if TYPE_CHECKING:
    from enricher.keys.vocabulary.changes import ChangedEntries
    from enricher.subjects.edits import Edits

# The fields that a stored profile knows by another name.
_STORED_NAMES = {"vocabulary_revision": "revision", "checked_revision": "settled"}
_FIELD_NAMES = {stored: name for name, stored in _STORED_NAMES.items()}
_NO_VOCABULARY = Vocabulary()


@dataclass(frozen=True)
class Basis:
    """The stamp that documents keep through edits of the vocabulary, and the vocabulary before.

    `inherited` are the changes since then that an earlier release checked every document against.
    This release may find their phrases in other documents, but that makes none of them stale.
    """

    stamp: str
    vocabulary: Vocabulary
    inherited: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Profile(TaggingConfig):
    """How the index, alias, pattern or data stream called `name` is tagged.

    The module's docstring explains the identifiers and the counters. Of the other fields:

    `newest_index` is the latest creation time among the indices at `init`; later ones count as new.
    `ingest_only` forbids updates: such an index is tagged before indexing, or not at all.
    `retired` is set while `remove` is at work.
    `ignore_versions` is the user's word that no writer sets versions, so a write may raise them.
    `learn_at` is the number of documents at which the profile learns again by itself; 0 is never.
    `recreated` is set once all its indices are found replaced, and until the new ones have
    documents to show whether they hold another collection.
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
    vocabulary_revision: int = 0
    checked_revision: int = 0
    unreached: tuple[str, ...] = ()
    ignore_versions: bool = False
    learn_at: int = 0
    retaggings: int = 0
    recreated: bool = False

    def succeeding(self, previous: "Profile | None") -> "Profile":
        """Returns this profile with the digest and stamp that it has when saved over `previous`."""
        if previous is None:
            return replace(self, digest=self.settings_hash())
        successor = replace(
            self,
            options=_sparing(self.options),
            digest=previous.digest,
            basis=previous.basis,
            vocabulary_revision=previous.vocabulary_revision,
            checked_revision=previous.checked_revision,
            unreached=previous.unreached,
        )
        settings, revision = self.settings_hash(), previous.vocabulary_revision
        if settings == previous.settings_hash():
            return successor
        if settings == previous.with_vocabulary(self.options.vocabulary).settings_hash():
            basis = previous.basis or Basis(previous.digest, previous.options.vocabulary)
            if basis.inherited:  # A change that is taken back is new if it is made again.
                in_force = changes_between(basis.vocabulary, self.options.vocabulary)
                basis = replace(basis, inherited=basis.inherited.intersection(in_force))
            digest = short_hash([settings, basis.stamp])
            return replace(successor, digest=digest, basis=basis, vocabulary_revision=revision + 1)
        # Any other change counts as a revision too, once the vocabulary has ever been edited.
        next_revision = revision + 1 if revision else 0
        return replace(successor, digest=settings, basis=None, vocabulary_revision=next_revision)

    def with_vocabulary(self, vocabulary: Vocabulary) -> "Profile":
        return replace(self, options=replace(self.options, vocabulary=vocabulary))

    @property
    def has_learnt(self) -> bool:
        """Whether it knows its collection. After `learn --forget` it may keep hidden keys only."""
        return bool(self.options.learnt and self.options.learnt["documents"])

    @property
    def has_unchecked_edits(self) -> bool:
        """Whether some documents have not been checked since the vocabulary was last edited."""
        return self.checked_revision < self.vocabulary_revision

    @property
    def has_unapplied_edits(self) -> bool:
        """Whether some documents are unchecked, or lie in an index that took no writes."""
        return self.has_unchecked_edits or bool(self.unreached)

    @property
    def stamp(self) -> str:
        """What a document that is tagged under this profile holds as its `profile`."""
        return self.basis.stamp if self.basis else self.digest

    @cached_property
    def output(self) -> OutputFields:
        entities = tuple(ENTITY_FIELDS) if self.options.entities else ()
        subjects = (SUBJECTS, SUBJECT_LABELS) if self.options.taxonomy_in_use else ()
        theme = () if self.options.themes is None else (THEME,)
        return OutputFields(self.target, entities + subjects + theme)

    @cached_property
    def edits(self) -> "Edits":
        """The subjects and themes, as the vocabulary has edited them."""
        from enricher.subjects.edits import Edits  # It brings numpy.

        return Edits(self.options)

    @cached_property
    def _changed_entries(self) -> "ChangedEntries | None":
        """What lists the entries, changed since the basis, that affect a text."""
        if self.basis is None:
            return None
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

    def fingerprint(self, text: SourceText) -> str:
        """Returns the hash of the stamp, the text, and the vocabulary edits that affect it."""
        changes = self._changed_entries(text.values) if self._changed_entries else []
        return next(self._fingerprints(text, [changes]))

    def _fingerprints(self, text: SourceText, lists: Iterable[list[str]]) -> Iterator[str]:
        """Yields a text's fingerprint with each of some lists of the vocabulary's changes."""
        hashed = blake2b(self.stamp.encode(), digest_size=16)
        for value in (text.language or "", *text.strings):
            # UTF-8 never holds this byte, so no two lists of values run together alike.
            hashed.update(b"\xff" + value.encode())
        for tag in text.tags:
            hashed.update(b"\xfd" + tag.encode())
        for changes in lists:
            whole = hashed.copy()
            for change in changes:
                whole.update(b"\xfe" + change.encode(errors="replace"))
            yield whole.hexdigest()

    def _fingerprint_for(self, meta: Mapping[str, Any], text: SourceText) -> str:
        """Returns the stored fingerprint if another release may have made it, or else today's."""
        today, stored = self.fingerprint(text), meta.get("fingerprint")
        if stored == today or meta.get("profile") != self.stamp:
            return today
        if not (self.basis and self._changed_entries):
            return today
        others = self._changed_entries.other_answers(text.values, self.basis.inherited)
        return next((each for each in self._fingerprints(text, others) if each == stored), today)

    def is_stale(
        self, source: Mapping[str, Any], redo: Redo | None = None, text: SourceText | None = None
    ) -> bool:
        """Whether our fields in a source must be written again. Pass its `text` if that is read."""
        if not (meta := self.output.stored_meta(source)):
            return True
        fingerprint = self._fingerprint_for(meta, text or self.text(source))
        if self.output.are_stale(source, fingerprint, redo or Redo()):
            return True
        assigned = self.output.assigned(source)
        return assigned.effect != self.effect_on(assigned)

    def effect_on(self, assigned: Assigned) -> str | None:
        """Returns a hash of what the vocabulary makes of some subjects and a theme, if anything."""
        if self.options.vocabulary == _NO_VOCABULARY or not (assigned.subjects or assigned.theme):
            return None
        return self.edits.effect(assigned.subjects, assigned.theme)

    def needs_tags(self, source: Mapping[str, Any], redo: Redo | None = None) -> bool:
        """Whether a source is stale and ours to tag."""
        return not self.output.holds_user_value(source) and self.is_stale(source, redo)

    def output_values(self, text: SourceText, extraction: Extraction) -> Json:
        """Returns our fields for a document, given its text and what was extracted from it."""
        return self.output.values(extraction, self.fingerprint(text), self.stamp, self.generation)

    def to_json(self) -> Json:
        plain = {stored_name(name): value for name, value in self.__getstate__().items()}
        if self.basis:
            plain["basis"] = {
                "digest": self.basis.stamp,
                "vocabulary": self.basis.vocabulary.to_json(),
                "inherited": sorted(self.basis.inherited),
                "release": _release(),
            }
        return plain | {"options": self.options.to_json(), "drafting": asdict(self.drafting)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Profile":
        parsed: Json = {_FIELD_NAMES.get(name, name): value for name, value in stored.items()}
        parsed["fields"] = tuple(stored["fields"])
        parsed["unreached"] = tuple(stored.get("unreached", ()))
        # A profile of format 2 can have a taxonomy and name no encoder.
        encoder = {"encoder": OWN_ENCODERS} if stored["options"].get("taxonomy") else {}
        options = encoder | stored["options"]
        if learnt := options.get("learnt"):
            options["learnt"] = upgraded(learnt)
        parsed["options"] = Options.from_json(options)
        parsed["drafting"] = Drafting(**stored.get("drafting", {}))
        if "drafting" not in stored and options.get("taxonomy"):
            # The vocabulary then had no say in subjects, and an upgrade must change no tag.
            listed = list(map(list, entries(parsed["options"].vocabulary)))
            taxonomy = options["taxonomy"] | ({SPARED: listed} if listed else {})
            parsed["options"] = replace(parsed["options"], taxonomy=taxonomy)
        if basis := stored.get("basis"):
            before, inherited = Vocabulary(**basis["vocabulary"]), basis.get("inherited", ())
            is_checked = parsed.get("checked_revision", 0) >= parsed.get("vocabulary_revision", 0)
            if is_checked and basis.get("release") != _release():
                inherited = changes_between(before, parsed["options"].vocabulary)
            parsed["basis"] = Basis(basis["digest"], before, frozenset(inherited))
        return cls(**parsed)


@cache
def _release() -> str:
    from importlib.metadata import version  # It is slow to import.

    return version("keyphrase-enricher")


def _sparing(options: Options) -> Options:
    """Returns the options, in which only those entries that are still listed spare subjects."""
    if not options.taxonomy or SPARED not in options.taxonomy:
        return options
    listed = set(entries(options.vocabulary))
    kept = [each for each in options.taxonomy[SPARED] if Entry(*each) in listed]
    return replace(options, taxonomy={**options.taxonomy, SPARED: kept})


def stored_name(field_name: str) -> str:
    """Returns the name under which a field of `Profile` is stored."""
    return _STORED_NAMES.get(field_name, field_name)
