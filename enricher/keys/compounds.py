"""Divides a solid compound, such as "Flüchtlingskrise", into its two nouns."""

from enricher.keys.bases import Bases

# Each part has at least this many letters, as shorter words are found inside others by chance.
_SHORTEST_PART = 4
# What may stand between the parts.
_JOINTS = ("", "s", "n", "en", "es", "e")


def parts_of(word: str, bases: Bases) -> tuple[str, str] | None:
    """Returns the parts of a lower-case word, if the word list has both as commoner words.

    That keeps "Mannschaft" whole. Of several ways to divide a word, the commonest parts win.
    """
    if not bases.grammar.solid_compounds:
        return None
    rank_of_whole = bases.rank_of_noun(word)
    divisions = []
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        if (last_rank := bases.rank_of_noun(word[cut:])) is None:
            continue
        for first in {word[:cut].removesuffix(joint) for joint in _JOINTS}:
            rank = bases.rank_of_noun(first) if len(first) >= _SHORTEST_PART else None
            if rank is not None and (rank_of_whole is None or max(rank, last_rank) < rank_of_whole):
                divisions.append((rank * last_rank, first, word[cut:]))
    return min(divisions)[1:] if divisions else None
