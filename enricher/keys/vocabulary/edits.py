"""A vocabulary as a set of entries, so that an edit can be laid over another, and undone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from enricher.errors import UsageError
from enricher.keys.typed import as_key
from enricher.options import PHRASE_LISTS, Vocabulary

KINDS = (*PHRASE_LISTS, "merge", "label")
# The member of a profile's taxonomy that lists the entries which leave its subjects alone.
SPARED = "spared"


class Entry(NamedTuple):
    """One line of a vocabulary. A phrase is merged `into` a key, or labelled by it."""

    kind: str
    phrase: str
    into: str = ""

    @property
    def place(self) -> tuple[str, str]:
        """What an entry is about. An edit leaves at most one entry in each place."""
        return self.kind, as_key(self.phrase)


class Edit(NamedTuple):
    """Entries to add to a vocabulary, and entries to take out of it."""

    added: tuple[Entry, ...] = ()
    removed: tuple[Entry, ...] = ()

    def applied(self, vocabulary: Vocabulary) -> Vocabulary:
        """Returns the edited vocabulary. An added entry replaces any in the same place.

        Raises UsageError if the result gives one phrase two keys.
        """
        gone = {each.place for each in (*self.added, *self.removed)}
        added = set(self.added)
        kept = [each for each in entries(vocabulary) if each in added or each.place not in gone]
        # A key that is merged takes its own phrases along.
        moved = {as_key(e.phrase): e.into for e in self.added if e.kind == "merge"}
        kept = [
            e._replace(into=moved.get(as_key(e.into), e.into)) if e.kind == "merge" else e
            for e in kept
        ]
        return vocabulary_of([*kept, *self.added])


def difference(before: Vocabulary, after: Vocabulary) -> Edit:
    """Returns the edit that makes one vocabulary into another."""
    old, new = set(entries(before)), set(entries(after))
    return Edit(tuple(sorted(new - old)), tuple(sorted(old - new)))


def changes_between(before: Vocabulary, after: Vocabulary) -> dict[str, Entry]:
    """Returns each entry that was added or removed, by the text that a fingerprint takes in."""
    return {
        sign + "\t".join(entry): entry
        for sign, differing in zip("+-", difference(before, after), strict=True)
        for entry in differing
    }


def entries(vocabulary: Vocabulary) -> Iterator[Entry]:
    """Yields each entry of a vocabulary."""
    for kind in PHRASE_LISTS:
        yield from (Entry(kind, phrase) for phrase in getattr(vocabulary, kind))
    for key, phrases in vocabulary.synonyms.items():
        yield from (Entry("merge", phrase, key) for phrase in phrases or [key])
    yield from (Entry("label", key, label) for key, label in vocabulary.labels.items())


def vocabulary_of(listed: Iterable[Entry]) -> Vocabulary:
    """Returns the vocabulary that has these entries."""
    lists: dict[str, list[str]] = {kind: [] for kind in PHRASE_LISTS}
    synonyms: dict[str, list[str]] = {}
    spelt: dict[str, str] = {}
    labels = {}
    for kind, phrase, into in dict.fromkeys(listed):
        if kind == "merge":
            synonyms.setdefault(spelt.setdefault(into.lower(), into), []).append(phrase)
        elif kind == "label":
            labels[phrase] = into
        elif kind in lists:
            lists[kind].append(phrase)
        else:
            raise UsageError(f"{kind!r:.40} is no kind of entry. Use one of: {', '.join(KINDS)}.")
    return Vocabulary(**lists, synonyms=synonyms, labels=labels)
