"""What editors have done to a vocabulary. It is stored beside the profile, and shapes no tag."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any, NamedTuple

from enricher.errors import EnricherError, UsageError
from enricher.keys.typed import as_key
from enricher.keys.vocabulary.edits import Edit, Entry, entries, final_keys
from enricher.options import Vocabulary
from enricher.types import Json

# The oldest edits are forgotten beyond this many, or beyond this many entries in all, which is
# enough for one edit to replace a full vocabulary.
MOST_EDITS, _MOST_ENTRIES = 1000, 40_000
# The oldest dismissals are forgotten beyond this many.
MOST_DISMISSED = 5000
# How many of the entries in a conflict its message names.
_NAMED = 5


class StaleEditError(EnricherError):
    """Someone else has changed what an edit is about."""


class SavedEdit(NamedTuple):
    """One edit in the history, with its `time` in UTC and the numbers of those that it `undoes`."""

    number: int
    time: str
    edit: Edit
    undoes: tuple[int, ...] = ()


@dataclass(frozen=True)
class History:
    """A vocabulary's saved `edits`, oldest first. `revision` is the number of the last one.

    A vocabulary knows only the key at the end of a chain of merges. `merged_via` has the next link
    of each phrase that is further away, so that removing a merge parts the chain at that link.
    `dismissed` are the suggestions that an editor has turned down.
    `promised` is the profile's `vocabulary_revision` that a server has undertaken to apply.
    """

    edits: tuple[SavedEdit, ...] = ()
    revision: int = 0
    merged_via: Mapping[str, str] = field(default_factory=dict)
    dismissed: tuple[Entry, ...] = ()
    promised: int = 0

    def as_written(self, vocabulary: Vocabulary) -> list[Entry]:
        """Returns a vocabulary's entries, each merge with the key that its editor named."""
        listed = list(entries(vocabulary))
        keys = {each.place[1]: each.into for each in listed if each.kind == "merge"}

        def written(merge: Entry) -> Entry:
            link = self.merged_via.get(merge.place[1])
            is_in_force = link is not None and keys.get(as_key(link)) == merge.into
            return merge._replace(into=link) if link and is_in_force else merge

        return [written(each) if each.kind == "merge" else each for each in listed]

    def with_edit(
        self, before: Iterable[Entry], after: Sequence[Entry], undoes: Sequence[int] = ()
    ) -> "History":
        """Returns the history with the edit between two lists of entries, as they were written."""
        old, new = set(before), set(after)
        if old == new:
            return self
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        edit = Edit(tuple(sorted(new - old)), tuple(sorted(old - new)))
        edits = (*self.edits, SavedEdit(self.revision + 1, now, edit, tuple(undoes)))[-MOST_EDITS:]
        sizes = accumulate(len(each.edit.added + each.edit.removed) for each in reversed(edits))
        forgotten = sum(size > _MOST_ENTRIES for size in sizes)
        via = {e.place[1]: e.into for e, key in final_keys(after).items() if key != e.into}
        return replace(self, edits=edits[forgotten:], revision=self.revision + 1, merged_via=via)

    def with_dismissed(self, dismissed: Sequence[Entry], restored: Sequence[Entry]) -> "History":
        named = set(map(gist, (*dismissed, *restored)))
        kept = [each for each in self.dismissed if gist(each) not in named]
        return replace(self, dismissed=tuple(dict.fromkeys([*kept, *dismissed]))[-MOST_DISMISSED:])

    @property
    def undone(self) -> set[int]:
        """The numbers of the edits that are taken back. Undoing an undo puts its edits in force."""
        numbers: set[int] = set()
        for each in reversed(self.edits):
            if each.number not in numbers:
                numbers.update(each.undoes)
        return numbers

    def undoing(self, number: int, written: Sequence[Entry]) -> Edit:
        """Returns the edit that takes one back, apart from the entries that have changed since."""
        saved = next((each for each in self.edits if each.number == number), None)
        if saved is None:
            raise UsageError(f"The history has no edit {number}. `history` lists those it has.")
        if number in self.undone:
            raise StaleEditError(f"Edit {number} has been taken back already.")
        present = set(written)
        removed = present.intersection(saved.edit.added)
        taken = {each.place for each in present - removed}
        # A merge that has since been made the other way round stays so.
        merges = {gist(each) for each in present - removed if each.kind == "merge"}
        added = tuple(
            e for e in saved.edit.removed if e.place not in taken and gist(e) not in merges
        )
        if not (added or removed):
            raise StaleEditError(
                f"Later edits have replaced all that edit {number} did. Take those back instead."
            )
        return Edit(added, tuple(sorted(removed)))

    def check_unchanged(self, edit: Edit, since: int) -> None:
        """Raises StaleEditError if an edit after revision `since` is about the same phrases."""
        later = [each for each in self.edits if each.number > since]
        if len(later) != self.revision - since:
            raise StaleEditError("The vocabulary has changed meanwhile. Look at it again.")
        phrases = {each.place[1] for each in (*edit.added, *edit.removed)}
        # A block also takes whatever has been merged into its phrase.
        blocked = {each.place[1] for each in edit.added if each.kind == "block"}
        # A merge into a phrase that has been merged away could turn that merge round.
        targets = {("merge", as_key(each.into)) for each in edit.added if each.kind == "merge"}
        # For each place, the last thing that was done in it.
        clashes = {
            each.place: f"edit {saved.number} {verb} “{each}”"
            for saved in later
            for verb, listed in (("removed", saved.edit.removed), ("added", saved.edit.added))
            for each in listed
            if each.place[1] in phrases
            or each.place in targets
            or (each.kind == "merge" and as_key(each.into) in blocked)
        }
        if said := list(clashes.values()):
            more = f", and {len(said) - _NAMED:,} more" if len(said) > _NAMED else ""
            raise StaleEditError(
                f"Someone has edited the same phrases meanwhile: {', '.join(said[:_NAMED])}{more}. "
                "Your edit is not saved. Look at the vocabulary again."
            )

    def to_json(self) -> Json:
        edits = [[each.number, each.time, *each.edit, each.undoes] for each in self.edits]
        return vars(self) | {"edits": edits, "merged_via": list(self.merged_via.items())}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any] | None) -> "History":
        if not stored:
            return cls()
        edits = tuple(
            SavedEdit(number, time, Edit(_entries(added), _entries(removed)), tuple(undoes))
            for number, time, added, removed, undoes in stored["edits"]
        )
        via, dismissed = dict(stored["merged_via"]), _entries(stored["dismissed"])
        return cls(edits, stored["revision"], via, dismissed, stored["promised"])


def gist(suggestion: Entry) -> tuple[str, frozenset[str]]:
    """What makes two suggestions or merges the same, whichever way round they are."""
    return suggestion.kind, frozenset(map(as_key, (suggestion.phrase, suggestion.into)))


def _entries(stored: Iterable[Sequence[str]]) -> tuple[Entry, ...]:
    return tuple(Entry(*each) for each in stored)
