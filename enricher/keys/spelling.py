"""The rules of spelling: a key is in lower case, and has one spelling where writers have two."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from enricher.keys.legal_forms import without_legal_form
from enricher.keys.surnames import has_middle_initial, without_middle_initial
from enricher.languages.grammar import Grammar
from enricher.text.tokens import Tokens

_INITIALS = re.compile(r"(?<![\w.])(?:(?:[^\W\d_]\.){2,}|(?:[A-Z]\.)+[A-Z])(?![\w.])")
# After an initial, as in "U.S." and "George W. Bush".
_STOP_AFTER_INITIAL = re.compile(r"(?<=\b\w)\.")
# A space or a hyphen that some writers leave out. Between two digits it changes the meaning.
_JOINT = re.compile(r"(?<=[^\W\d])[ -](?=\w)|(?<=\d)[ -](?=[^\W\d])")


class Speller:
    """Spells words as a key does: in lower case, and by the grammar's `spellings`."""

    def __init__(self, grammar: Grammar) -> None:
        self._rules = [(re.compile(pattern), spelt) for pattern, spelt in grammar.spellings]
        patterns = "|".join(f"(?:{pattern})" for pattern, _ in grammar.spellings)
        self._needs_rule = re.compile(patterns or "(?!)").search

    def __call__(self, words: str) -> str:
        words = words.lower()
        if self._needs_rule(words):
            for pattern, spelt in self._rules:
                words = pattern.sub(spelt, words)
        return words


def joined(words: Sequence[str], tokens: Tokens, start: int) -> str:
    """Joins a key's words, which stand for the tokens from `start` on, as the text spaces them.

    Initials lose their stops, so "U.S." gives "us", and no key ends in a stop.
    """
    end = start + len(words)
    written = tokens.words[start:end]
    spaced = " ".join(written)
    if "." not in spaced and spaced == tokens.written(start, end):
        return " ".join(words)
    offsets = tokens.offsets[start:end].tolist()
    key, previous_end = "", offsets[0]
    for word, token, offset in zip(words, written, offsets, strict=True):
        if "." in token and _INITIALS.fullmatch(token):
            word = word.replace(".", "")
        key += word if offset == previous_end else " " + word
        previous_end = offset + len(token)
    return key.rstrip(".")


def with_aliases(keys: Sequence[str], grammar: Grammar) -> list[str]:
    """Returns the keys, with each that the grammar has an alias for replaced: "usa", say."""
    return list(map(grammar.aliases.get, keys, keys))


def without_stops_in_initials(text: str) -> str:
    """Returns the text with "UK" for "U.K.". A lone initial, as in "George W. Bush", stays."""
    return (
        _INITIALS.sub(lambda initials: initials[0].replace(".", ""), text) if "." in text else text
    )


def typed_spellings(typed: str, grammar: Grammar) -> list[str]:
    """Returns the keys that a typed phrase could have in a text: "united states" for "u.s."."""
    spell = Speller(grammar)
    spellings = [without_stops_in_initials(typed), _STOP_AFTER_INITIAL.sub("", typed)]
    return with_aliases(list(map(spell, spellings)), grammar)


def without_hyphens(text: str) -> str:
    """Returns the form in which keys are compared within a document: a hyphen is a space."""
    return text.replace("-", " ")


def without_designator(key: str, grammar: Grammar) -> str | None:
    """Returns "apple" for "apple group" or "apple, inc", and None if it ends in no such word."""
    rest, _, last = key.rpartition(" ")
    return rest.rstrip(" ,&") if last in grammar.designators else without_legal_form(key, grammar)


def skeleton(key: str, grammar: Grammar) -> str:
    """Returns what a key's rival spellings have in common: "email" for "e-mail" too."""
    for pattern, replacement in grammar.variant_spellings:
        key = re.sub(pattern, replacement, key)
    return _JOINT.sub("", key)


def learn_spellings(
    keys: Iterable[str], mentions: Counter[str], people: Counter[str], grammar: Grammar
) -> Iterator[tuple[str, str]]:
    """Yields each rarer spelling among a collection's keys, with the usual one.

    `mentions` counts the documents that have each key, and `people` those where it is a person.
    """
    by_skeleton: dict[str, list[str]] = {}
    for key in keys:
        plain = without_middle_initial(key) if people[key] else key
        by_skeleton.setdefault(skeleton(plain, grammar), []).append(key)
    for rivals in by_skeleton.values():
        if len(rivals) == 1:
            continue
        # Programmers run words together, and readers would rather they did not.
        rivals.sort(key=lambda key: (-mentions[key] * (1 + key.count(" ")), key))
        # George W. Bush is not George H. Bush, and then George Bush could be either.
        initialled = {
            key.replace(".", "") for key in rivals if people[key] and has_middle_initial(key)
        }
        if len(initialled) < 2:
            yield from ((key, rivals[0]) for key in rivals[1:])
