"""The rules for acronyms: how a text defines one, and when it takes its long form's key."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from enricher.arrays import Indices
from enricher.keys.group import DocumentGroup
from enricher.keys.spelling import without_hyphens
from enricher.keys.word_kinds import WordKind
from enricher.learnt import Variant, VariantKind
from enricher.text.tokens import Tokens

_ACRONYM = re.compile(r"[A-Z][A-Za-z\d&-]{0,7}[A-Z\d]s?")
# An acronym may leave these out.
_SMALL_WORDS = frozenset("& and at de des du et for la le les of on pour the".split())  # noqa: SIM905
# An acronym has a usual meaning in a collection if that has this share of the evidence, and if this
# share of the documents that use the acronym show it. Both are set by judgement.
_USUAL_SHARE = 0.9
_LEAST_EXPLAINED = 0.1
# Without a definition, an acronym is tied to a name if this many documents have both, and this
# share of those that have the name. Two letters fit many a name by chance, and need one more.
_LEAST_TOGETHER = 2
_HABIT_SHARE = 0.25

# An acronym's key, and that of a long form.
Pair = tuple[str, str]


def is_acronym(written: str) -> bool:
    return _ACRONYM.fullmatch(written) is not None


@lru_cache(10_000)
def initials(key: str) -> set[str]:
    """Returns a phrase's initials, with its small words and without. Do not change the set."""
    words = re.split("[ '-]", key)
    return {
        "".join(word[:1] for word in words),
        "".join(word[:1] for word in words if word not in _SMALL_WORDS),
    }


def defined_acronyms(
    group: DocumentGroup, starts: Indices, ends: Indices, phrase_of: Indices
) -> dict[int, int]:
    """Returns the long form of each acronym that is defined, as in "heat pump (HP)".

    The arrays give each occurrence's tokens and its phrase. The result maps phrases to phrases.
    """
    words, is_mark = group.tokens.words, group.letters == 1
    # Both phrases stand next to a bracket that has a capital and another bracket after it.
    opens = is_mark & np.roll(group.is_capitalised, -1) & np.roll(is_mark, -2)
    nearby = np.array([starts, ends, phrase_of])[:, opens[ends] | opens[starts - 1]]
    before_bracket: dict[int, list[tuple[int, int]]] = {}
    in_brackets = []
    for start, end, phrase in zip(*nearby.tolist(), strict=True):
        if words[end] == "(":
            before_bracket.setdefault(end, []).append((start, phrase))
        elif words[end] == ")" and end - start == 1 and words[start - 1] == "(":
            in_brackets.append((start, phrase))
    long_forms: dict[int, int] = {}
    for token, acronym in in_brackets:
        if is_acronym(words[token]):
            bracket = token - 1
            # The shortest phrase that fits is the long form.
            for start, phrase in sorted(before_bracket.get(bracket, ()), reverse=True):
                if phrase != acronym and _abbreviates(words[token], " ".join(words[start:bracket])):
                    long_forms.setdefault(acronym, phrase)
    return long_forms


def spelt_out_names(group: DocumentGroup) -> Iterator[tuple[int, int]]:
    """Yields the start and the end of each run of capitalised words that its initials follow.

    "Alcoholics Anonymous (AA)" is one name, whatever the tagger makes of its words.
    """
    words, is_mark = group.tokens.words, group.letters == 1
    is_bracketed = is_mark[:-2] & (group.kinds[1:-1] == WordKind.TECHNICAL) & is_mark[2:]
    for end in np.flatnonzero(is_bracketed).tolist():
        acronym = words[end + 1]
        start = max(end - len(acronym), 0)
        if words[end] == "(" and acronym == "".join(word[0] for word in words[start:end]):
            yield start, end


def _abbreviates(acronym: str, phrase: str) -> bool:
    """Whether the phrase begins with the acronym's first letter, and has the rest in order."""
    letters, rest = acronym.removesuffix("s").lower(), iter(phrase.lower())
    return letters[0] == phrase[0].lower() and all(letter in rest for letter in letters)


def is_used_as_acronym(tokens: Tokens, token: int) -> bool:
    """Whether a word that was learnt as an acronym is one at this place: "WHO", and not "Who"."""
    return not tokens.words[token][1:].islower()


def meaning_in_document(meanings: Sequence[Variant], text: str) -> str:
    """Returns the key of a learnt acronym in a document, whose text is in lower case, unhyphenated.

    The long form that the document spells out wins. If the document defines the acronym as
    something else, it stays as it is. Otherwise it takes its usual meaning, if it has one.
    """
    acronym = meanings[0].form
    # Without its last letter, a singular is found in its plural too.
    spelt_out = [each.key for each in meanings if without_hyphens(each.key[:-1]) in text]
    if spelt_out or f"({acronym})" in text or f"({acronym}s)" in text:
        return spelt_out[0] if len(spelt_out) == 1 else acronym
    return next((each.key for each in meanings if each.kind == VariantKind.ACRONYM), acronym)


def learn_acronyms(
    defined: Counter[Pair],
    together: Counter[Pair],
    written: Counter[str],
    mentions: Counter[str],
    spellings: Mapping[str, str],
) -> Iterator[Variant]:
    """Yields what a collection's acronyms stand for.

    The counts are of the documents that define an acronym so, of those that have it `together`
    with a name of those initials, of those that have it `written` in capitals, and of those that
    have each key.
    """
    meanings: dict[str, Counter[str]] = {}
    for (acronym, long_form), count in (defined | together).items():
        is_habit = count >= max(
            _LEAST_TOGETHER + (len(acronym) < 3), _HABIT_SHARE * mentions[long_form]
        )
        definitions = defined[acronym, long_form]
        if is_habit or definitions > 1 or (definitions and acronym in initials(long_form)):
            meanings.setdefault(acronym, Counter())[spellings.get(long_form, long_form)] += count
    for acronym, long_forms in meanings.items():
        usual, count = max(long_forms.items(), key=lambda counted: counted[::-1])
        needed = max(_USUAL_SHARE * long_forms.total(), _LEAST_EXPLAINED * mentions[acronym])
        is_usual = count >= needed and (len(acronym) > 2 or count > 1)
        # An acronym that is far commoner than its long form becomes the key. It must be no word,
        # as "act" is. Few documents need to explain "CPU", but two letters have many meanings.
        is_key = len(long_forms) == 1 and mentions[acronym] > 2 * mentions[usual]
        is_key &= written[acronym] >= _USUAL_SHARE * mentions[acronym]
        if is_key and (is_usual or (len(acronym) > 2 and mentions[usual] > 1)):
            yield Variant(usual, acronym, VariantKind.SPELLING)
        elif not is_usual:
            yield from (Variant(acronym, key, VariantKind.DEFINED) for key in long_forms)
        else:
            for key in long_forms:
                kind = VariantKind.ACRONYM if key == usual else VariantKind.DEFINED
                yield Variant(acronym, key, kind)
