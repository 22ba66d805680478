"""What an editor means by an edit: a label stands for its key, and no key is blocked unawares."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from enricher.errors import UsageError
from enricher.keys.roots import Roots
from enricher.keys.spelling import typed_spellings
from enricher.keys.typed import as_key
from enricher.keys.vocabulary.edits import Edit, Entry, final_keys
from enricher.keys.vocabulary.naming import Names, prefix_of, words_of
from enricher.languages.grammar import grammar_for
from enricher.options import is_pattern

# Tells whether some document has a key, spelt exactly so.
IsStored = Callable[[str], bool]


class GivenLabels:
    """The keys that the labels among some entries stand for."""

    def __init__(self, listed: Iterable[Entry], is_stored: IsStored) -> None:
        self._is_stored = is_stored
        self._entries: dict[str, list[Entry]] = {}
        for each in listed:
            if each.kind == "label":
                self._entries.setdefault(as_key(each.into), []).append(each)

    def phrases_for(self, typed: str) -> list[str]:
        """Returns the phrases that have this label, or else the typed phrase itself.

        Where `film` is labelled "Cinema" and `cinema` is a key too, the capitals tell them apart.
        """
        key = as_key(typed)
        labelled = self._entries.get(key, [])
        if not labelled or any(each.place[1] == key for each in labelled):
            return [typed]
        is_label = typed != key and any(each.into == typed for each in labelled)
        return [e.phrase for e in labelled] if is_label or not self._is_stored(key) else [typed]


def as_listed(edit: Edit, listed: Sequence[Entry], languages: Sequence[str]) -> Edit:
    """Returns the edit with phrases and labels in the number that earlier entries have them in.

    An entry holds for singular and plural alike, so one for "bees" must replace one for "bee".
    """
    roots = Roots(languages).__getitem__

    @cache
    def names(kind: str, part: str) -> Names:
        return Names({getattr(each, part): [] for each in listed if each.kind == kind}, roots)

    def respelt(typed: str, kind: str, part: str) -> str:
        found = names(kind, part).ids_for(typed)
        return found[0] if len(found) == 1 and words_of(found[0]) != words_of(typed) else typed

    def meant(kind: str, phrase: str, into: str) -> Entry:
        if kind in ("merge", "label"):
            phrase = respelt(phrase, kind, "phrase")
        is_label = kind == "merge" and not names("label", "phrase").ids_for(into)
        return Entry(kind, phrase, respelt(into, "label", "into") if is_label else into)

    return edit._replace(added=tuple(meant(*each) for each in edit.added))


def with_keys_for_labels(edit: Edit, listed: Sequence[Entry], is_stored: IsStored) -> Edit:
    """Returns the edit with keys in the place of labels, among them those that it gives.

    A subject or a theme is found by its label anyway. Only its like can be merged into one.
    """
    blocked = {each.place[1] for each in listed if each.kind == "block"}  # No document has these.
    of_keys = (each for each in (*listed, *edit.added) if not prefix_of(each.phrase))
    labels = GivenLabels(of_keys, lambda key: key in blocked or is_stored(key))

    def meant(kind: str, phrase: str, into: str) -> Entry:
        if kind != "merge":
            return Entry(kind, phrase, into)
        own = phrase if prefix_of(phrase) else prefix_of(into) + phrase
        return Entry(kind, own, labels.phrases_for(into)[0])

    added = (meant(e.kind, key, e.into) for e in edit.added for key in labels.phrases_for(e.phrase))
    return edit._replace(added=tuple(added))


def check_targets(edit: Edit, before: Iterable[Entry], after: Sequence[Entry]) -> None:
    """Refuses a merge into a phrase that an earlier edit has merged away."""
    earlier = set(before)
    away = {each.place[1]: key for each, key in final_keys(after).items() if each in earlier}
    for each in edit.added:
        key = away.get(as_key(each.into)) if each.kind == "merge" and each not in earlier else None
        if key and as_key(key) != as_key(each.into):
            raise UsageError(
                f"{each.into!r} is merged into {key!r}. Merge {each.phrase!r} into that, "
                "or first remove that merge."
            )


def check_blocks(before: Iterable[Entry], after: Sequence[Entry], languages: Sequence[str]) -> None:
    """Refuses new entries by which a block would take a key that it does not name.

    A block holds for all that is merged with its phrase. That is meant only when the editor blocks
    the key that the others are already merged into.
    """
    new = set(after).difference(before)
    blocks = [each for each in after if each.kind == "block"]
    merges = {e: key for e, key in final_keys(after).items() if as_key(key) != e.place[1]}
    if not (blocks and merges and any(each.kind in ("block", "merge") for each in new)):
        return
    grammars, roots = list(map(grammar_for, languages)), Roots(languages)

    def spellings(phrase: str) -> list[str]:
        return [each for grammar in grammars for each in typed_spellings(as_key(phrase), grammar)]

    plain = {each.phrase: each for each in blocks if not is_pattern(each.phrase)}
    blocked = Names({phrase: spellings(phrase) for phrase in plain}, roots.__getitem__)

    def blocks_of(phrase: str) -> set[Entry]:
        return {plain[id] for each in spellings(phrase) for id in blocked.ids_for(each)}

    old_patterns = [each.phrase for each in blocks if is_pattern(each.phrase) and each not in new]
    targets = Names({key: [] for each, key in merges.items() if each in new}, roots.__getitem__)
    under_patterns = targets.matching(old_patterns)
    for merge, key in merges.items():
        own, of_key = blocks_of(merge.phrase), blocks_of(key)
        if merge in new and (of_key - new or key in under_patterns):
            raise UsageError(
                f"{key!r} is blocked, so merging {merge.phrase!r} into it would block that too. "
                f"Block {merge.phrase!r}, or first remove the block."
            )
        if own and not of_key and merge in new:
            raise UsageError(
                f"{merge.phrase!r} is blocked, so merging it would block {key!r} too. "
                f"First remove the block of {min(own).phrase!r}."
            )
        if own & new and not of_key:
            raise UsageError(
                f"{merge.phrase!r} is merged into {key!r}, so blocking it would block that too. "
                f"Block {key!r}, or first remove the merge."
            )
