"""The rules for people's names: a surname takes the key of the one person who bears it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import NamedTuple

from enricher.arrays import Flags, Indices
from enricher.languages.grammar import Grammar
from enricher.learnt import Variant, VariantKind
from enricher.name_types import NO_NAME, NameType
from enricher.text.tokens import Tokens

_MIDDLE_INITIAL = re.compile(r"(?<=\w\w) [^\W\d]\.?(?= \w\w)")
# A collection's surname stands for one bearer if at least this many documents name that person in
# full, and they are this share of those that name any bearer. Both are set by judgement, and high,
# because a wrong merge is worse than none.
_LEAST_DOCUMENTS = 3
_USUAL_SHARE = 0.9


class FullName(NamedTuple):
    """A phrase that could be a person's full name. `is_person` is the tagger's word for that."""

    start: int
    key: str
    is_person: bool


def surname_of(key: str) -> str:
    return key.rpartition(" ")[2]


def has_middle_initial(key: str) -> bool:
    return bool(_MIDDLE_INITIAL.search(key))


def without_middle_initial(key: str) -> str:
    return _MIDDLE_INITIAL.sub("", key)


def without_title(key: str, grammar: Grammar) -> str:
    """Returns "park" for "ms park"."""
    first, _, rest = key.partition(" ")
    return rest if rest and first in grammar.titles else key


def abridged_names(key: str) -> set[str]:
    """Returns a full name with an initial for its forename, and without its middle names."""
    forename, *_, surname = key.split()
    return {f"{forename[0]}. {surname}", f"{forename[0]} {surname}", f"{forename} {surname}"}


def one_word_names(key: str) -> set[str]:
    """Returns the forename and the surname of a full name."""
    words = key.split()
    return {words[0], words[-1]}


def are_full_names(tokens: Tokens, starts: Indices, ends: Indices) -> Flags:
    """Whether the tagger takes each span for a person's name of two words or more."""
    is_person: Flags = tokens.name_type == NameType.PERSON
    lasts = ends - 1
    opens: Flags = is_person[starts] & tokens.opens_name[starts]
    return opens & is_person[lasts] & ~tokens.opens_name[lasts]


def surnames_in_document(
    tokens: Tokens,
    full_names: Iterable[FullName],
    titled: Set[str],
    is_unlisted: Callable[[str], bool],
) -> dict[str, str]:
    """Returns the full name for each surname that has one bearer in a document, who is a person.

    The tagger may say that it is a person. So may a title, as in "Mr Blair": `titled` holds the
    words that follow one. And so may a forename and a surname that no dictionary has.
    """
    of_people = set(titled)
    bearers: dict[str, set[str]] = {}
    for start, key, is_person in full_names:
        forename, surname = tokens.words[start], surname_of(key)
        bearers.setdefault(surname, set()).add(key)
        is_untyped = tokens.name_type.item(start) == NO_NAME and forename.istitle()
        if is_person or (is_untyped and is_unlisted(forename) and is_unlisted(surname)):
            of_people.add(surname)
    return {
        surname: keys.pop()
        for surname, keys in bearers.items()
        if surname in of_people and len(keys) == 1
    }


def is_used_as_surname(tokens: Tokens, token: int) -> bool:
    """Whether a word that was learnt as a surname is one at this place in a text."""
    return bool(tokens.name_type.item(token) == NameType.PERSON)


def bearer_in_document(surname: Variant, document_keys: Iterable[str]) -> str:
    """Returns a learnt surname's usual bearer, or the surname if a document names another."""
    bearers = {key for key in document_keys if key.endswith(f" {surname.form}")}
    return surname.key if bearers <= {surname.key} else surname.form


def learn_surnames(
    people: Counter[str], mentions: Counter[str], spellings: Mapping[str, str]
) -> Iterator[Variant]:
    """Yields each surname that has one usual bearer in a collection.

    `people` counts the documents that have each full name, and `mentions` those that have any key.
    """
    bearers: dict[str, Counter[str]] = {}
    for name, count in people.items():
        bearers.setdefault(surname_of(name), Counter())[spellings.get(name, name)] += count
    forenames = {name.partition(" ")[0] for name, count in people.items() if count > 1}
    for surname, names in bearers.items():
        name, count = max(names.items(), key=lambda counted: counted[::-1])
        # A word that mostly stands alone is more than this person's name.
        needed = max(_LEAST_DOCUMENTS, _USUAL_SHARE * names.total(), mentions[surname])
        if surname not in forenames and count >= needed:
            yield Variant(surname, name, VariantKind.SURNAME)
