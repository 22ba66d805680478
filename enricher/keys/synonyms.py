"""The rule for synonyms: two words for one thing are one key, in a collection that has both."""

from collections import Counter
from collections.abc import Container, Iterator

from enricher.languages.grammar import Grammar

# The word listed first is the plainer, and stays unless another is this many times as common.
FAVOUR_OF_FIRST = 4


def learn_synonyms(
    mentions: Counter[str], respelt: Container[str], grammar: Grammar
) -> Iterator[tuple[str, str]]:
    """Yields each of a collection's keys that gives way to a synonym, with that synonym.

    `mentions` counts the documents that have each key. One that is `respelt` has given way already.
    """
    for listed in sorted(grammar.synonyms):
        keys = listed.split("|")
        weights = {key: mentions[key] for key in keys if mentions[key] and key not in respelt}
        if keys[0] in weights:
            weights[keys[0]] *= FAVOUR_OF_FIRST
        usual = max(weights, key=weights.__getitem__, default=None)
        yield from ((key, usual) for key in weights if usual and key != usual)
