"""The words that a spaCy model has met, which tell a word that exists from an invented one."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

# The rank of a word that ends no compound. spaCy's tables of vectors have this many words.
_RAREST = 500_000
# The fewest letters of a compound's first part, and of its last.
_SHORTEST_FIRST, _SHORTEST_LAST = 4, 3


class WordList:
    """Half a million words with their ranks, held as hashes so that they take a few megabytes."""

    def __init__(self, hashes: Iterable[int], ranks: Iterable[int], hash_of: Callable[[str], int]):
        listed = np.fromiter(hashes, np.uint64)
        order = listed.argsort()
        self._hashes, self._ranks = listed[order], np.fromiter(ranks, np.int32)[order]
        self._hash_of = hash_of

    def rank(self, word: str) -> int | None:
        """Returns about how many words are commoner, or None if it is not listed. Case matters."""
        sought = np.uint64(self._hash_of(word))
        at = self._hashes.searchsorted(sought)
        is_listed = at < len(self._hashes) and self._hashes[at] == sought
        return int(self._ranks[at]) if is_listed else None


def ranked_by_compounds(strings: Iterable[str], hash_of: Callable[[str], int]) -> WordList:
    """Returns the list for words that come with no frequencies. A common word ends many compounds.

    Many words end in "zeit", and none in "zeite", which only a name has put on the list.
    """
    words = list(filter(str.isalpha, strings))
    capitalised = set(filter(str.istitle, words))
    last_parts = Counter(
        word[cut:]
        for word in capitalised
        for cut in range(_SHORTEST_FIRST, len(word) - _SHORTEST_LAST + 1)
        if word[:cut] in capitalised
    )
    ranks = (_RAREST // (1 + last_parts.get(word.lower(), 0)) for word in words)
    return WordList(map(hash_of, words), ranks, hash_of)
