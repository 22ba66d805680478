"""Finds a key's heads: "bottle" and "water bottle" in "steel water bottle"."""

from collections.abc import Iterator

from enricher.keys.compounds import parts_of
from enricher.keys.lexicon import Lexicon


def heads_of(key: str, lexicon: Lexicon) -> Iterator[str]:
    """Yields the words that name what a key is a kind of, the longest first."""
    grammar, words = lexicon.grammar, key.split()
    links = [
        at for at, word in enumerate(words) if word in grammar.links or word in grammar.name_links
    ]
    # What follows a link, as in "bank of england", only says which one.
    kept = words[: links[0]] if links else words
    for length in range(len(kept) - (not links), 0, -1):
        yield " ".join(kept[:length] if grammar.heads_lead else kept[-length:])
    if len(words) == 1 and (parts := parts_of(key, lexicon.bases)):
        yield parts[-1]
