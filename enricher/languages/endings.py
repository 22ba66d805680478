"""Finds the words that a word could be a form of, by a table of endings."""

from collections.abc import Iterable

# A form's ending, and the ending that its base has instead: ("ies", "y") for "cities".
Ending = tuple[str, str]


def bases_of(word: str, endings: Iterable[Ending]) -> list[str]:
    """Returns the word with each ending that it has replaced by the base's, in that order."""
    return [word.removesuffix(ending) + base for ending, base in endings if word.endswith(ending)]


def forms_of(word: str, endings: Iterable[Ending]) -> list[str]:
    """Returns the forms that a base could have: the reverse of `bases_of`."""
    return bases_of(word, ((base, ending) for ending, base in endings))
