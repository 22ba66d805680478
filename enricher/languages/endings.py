"""Finds the words that a word could be a form of, by a table of endings."""

import re
from collections.abc import Iterable

# A form's ending, and the ending that its base has instead: ("ies", "y") for "cities".
Ending = tuple[str, str]
# Patterns with their replacements, for what a table of endings cannot say: "Löcher" and "Loch".
Rules = tuple[tuple[re.Pattern[str], str], ...]


def bases_of(word: str, endings: Iterable[Ending]) -> list[str]:
    """Returns the word with each ending that it has replaced by the base's, in that order."""
    return [word.removesuffix(ending) + base for ending, base in endings if word.endswith(ending)]


def forms_of(word: str, endings: Iterable[Ending]) -> list[str]:
    """Returns the forms that a base could have: the reverse of `bases_of`."""
    return bases_of(word, ((base, ending) for ending, base in endings))


def bases_by(word: str, rules: Rules) -> list[str]:
    """Returns what each rule that fits a word makes of it, in that order and without repeats."""
    bases = (pattern.sub(base, word, 1) for pattern, base in rules if pattern.search(word))
    return list(dict.fromkeys(bases))
