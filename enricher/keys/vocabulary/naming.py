"""Finds the subjects, themes or keys that an entry of the vocabulary names."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set

from enricher.keys.vocabulary.patterns import BlockedPatterns

_BETWEEN_WORDS = re.compile(r"[\s_-]+")
# A phrase that starts with one of these names only a subject, or only a theme.
SUBJECT_PREFIX, THEME_PREFIX = "subject:", "theme:"


def prefix_of(phrase: str) -> str:
    """Returns the prefix by which a phrase names only a subject or a theme, or else nothing."""
    return next(filter(phrase.startswith, (SUBJECT_PREFIX, THEME_PREFIX)), "")


def without_prefix(phrase: str) -> str:
    return phrase.removeprefix(prefix_of(phrase))


def words_of(name: str) -> tuple[str, ...]:
    """Returns a name as names are compared: without its case, hyphens and underscores."""
    return tuple(filter(None, _BETWEEN_WORDS.split(name.casefold().replace("’", "'"))))


class Names:
    """The ids and preferred labels of some subjects, of some themes or of some keys.

    `labels` has each id's labels, and `roots` gives all that a word could be a form of. A synonym
    is no name, or blocking the key "train" would take the subject "Railways" with it. A name may
    come after `prefix`.
    """

    def __init__(
        self,
        labels: Mapping[str, Sequence[str]],
        roots: Callable[[str], Set[str]],
        prefix: str = "",
    ) -> None:
        self.labels, self._roots, self._prefix = labels, roots, prefix
        self._ids: dict[tuple[str, ...], list[str]] = {}
        for id, its_labels in labels.items():
            for words in {words_of(name) for name in (id, *its_labels)} - {()}:
                self._ids.setdefault(words, []).append(id)
        self._by_first_root: dict[str, list[tuple[str, ...]]] = {}
        for words in self._ids:
            for root in roots(words[0]):
                self._by_first_root.setdefault(root, []).append(words)

    def ids_for(self, typed: str) -> list[str]:
        """Returns the ids that have the name. Only if none has it, another number counts too."""
        is_whole = words_of(typed) in self._ids  # An id can itself start with the prefix.
        words = words_of(typed if is_whole else typed.removeprefix(self._prefix))
        if not words or words in self._ids:
            return self._ids.get(words, [])
        roots = list(map(self._roots, words))
        ids = {
            id
            for root in roots[0]
            for name in self._by_first_root.get(root, ())
            if len(name) == len(words)
            and all(its & self._roots(word) for its, word in zip(roots, name, strict=True))
            for id in self._ids[name]
        }
        return sorted(ids)

    def matching(self, patterns: Iterable[str]) -> set[str]:
        """Returns the ids with a name that fits a pattern, in which a star stands for words."""
        if not (listed := list(map(words_of, patterns))):
            return set()
        fits = BlockedPatterns(listed).match
        return {id for words, ids in self._ids.items() if fits(words) for id in ids}
