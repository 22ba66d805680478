"""A vocabulary as a set of entries, so that an edit can be laid over another, and undone."""

from collections.abc import Iterable, Iterator, Sequence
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

    def __str__(self) -> str:
        return f"{self.kind} {self.phrase}{self.into and ' → '}{self.into}"


class Edit(NamedTuple):
    """Entries to add to a vocabulary, and entries to take out of it."""

    added: tuple[Entry, ...] = ()
    removed: tuple[Entry, ...] = ()

    def applied(self, vocabulary: Vocabulary) -> Vocabulary:
        """Returns the edited vocabulary. Raises UsageError if it gives one phrase two keys."""
        return joined(self.over(entries(vocabulary)))

    def over(self, listed: Iterable[Entry]) -> list[Entry]:
        """Returns the edited entries, whose merges may form chains.

        An added entry replaces any in the same place. A merge that would close a circle turns the
        chain round, so that its key is the one that remains.
        """
        gone = {each.place for each in (*self.added, *self.removed)}
        added = set(self.added)
        kept = [each for each in listed if each in added or each.place not in gone]
        links = _links(kept)
        for merge in (each for each in self.added if each.kind == "merge"):
            phrase, key = merge.place[1], as_key(merge.into)
            if phrase != key and phrase in map(as_key, _chain(merge.into, links)):
                del links[key]
            links[phrase] = merge.into
        edited = dict.fromkeys([*kept, *self.added])
        return [each for each in edited if each.kind != "merge" or each.place[1] in links]


def final_keys(listed: Sequence[Entry]) -> dict[Entry, str]:
    """Returns each merge with the key at the end of its chain."""
    links = _links(listed)
    return {each: _chain(each.into, links)[-1] for each in listed if each.kind == "merge"}


def joined(listed: Sequence[Entry]) -> Vocabulary:
    """Returns the vocabulary in which a key that is merged has taken its own phrases along."""
    keys = final_keys(listed)
    return vocabulary_of(each._replace(into=keys.get(each, each.into)) for each in listed)


def _links(listed: Iterable[Entry]) -> dict[str, str]:
    return {each.place[1]: each.into for each in listed if each.kind == "merge"}


def _chain(phrase: str, links: dict[str, str]) -> list[str]:
    """Returns a phrase, what that is merged into, and so on."""
    chain = {(key := as_key(phrase)): phrase}
    while key in links and (following := as_key(links[key])) not in chain:
        chain[following], key = links[key], following
    return list(chain.values())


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
