"""The rules for people's names: a surname takes the key of the one person who bears it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from itertools import chain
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
# The tagger now and then takes "Band Aid" for a person. A real one is taken so in at least this
# share of the documents. Set by reading the surnames that BBC news gives.
_LEAST_AS_PERSON = 0.7


class FullName(NamedTuple):
    """A phrase that could be a person's full name. `is_person` is the tagger's word for that."""

    start: int
    key: str
    is_person: bool


def is_generation(word: str, grammar: Grammar) -> bool:
    """Whether a word is a suffix that tells a parent from a child, as "Jr." and "III" do."""
    return word.lower().rstrip(".") in grammar.generations


def surname_of(key: str, grammar: Grammar) -> str:
    """Returns "park" for "ada park", and for "ada park jr" too."""
    rest, _, last = key.rpartition(" ")
    return rest.rpartition(" ")[2] if rest and last in grammar.generations else last


def forename_first(name: str, grammar: Grammar) -> str | None:
    """Returns "Ada Park" for "Park, Ada", and "Ada Park Jr" for "Ada Park, Jr.".

    It returns None if the commas part several people, as in "Ada Park, Tom Reed".
    """
    parts = [part.split() for part in name.split(",")]
    suffixes = [word.rstrip(".") for part in parts for word in part if is_generation(word, grammar)]
    parts = [[word for word in part if not is_generation(word, grammar)] for part in parts]
    parts = list(filter(None, parts))
    # Initials and particles do not make a full name of "van Dijk" or of "Ada M.".
    sizes = [
        sum(len(word.strip(".")) > 1 and word.lower() not in grammar.particles for word in part)
        for part in parts
    ]
    if len(parts) > 2 or (len(parts) == 2 and min(sizes) > 1):
        return None
    return " ".join(chain(*reversed(parts), suffixes))


def has_middle_initial(key: str) -> bool:
    return bool(_MIDDLE_INITIAL.search(key))


def without_middle_initial(key: str) -> str:
    return _MIDDLE_INITIAL.sub("", key)


def without_title(key: str, grammar: Grammar) -> str:
    """Returns "park" for "ms park"."""
    first, _, rest = key.partition(" ")
    return rest if rest and first in grammar.titles else key


def abridged_names(key: str, grammar: Grammar) -> set[str]:
    """Returns a full name with an initial for its forename, and without its middle names."""
    forename = key.partition(" ")[0]
    # A suffix stays, since "Ada Park" may be the mother of "Ada Park Jr".
    ending = key[key.rfind(surname_of(key, grammar)) :]
    return {f"{forename[0]}. {ending}", f"{forename[0]} {ending}", f"{forename} {ending}"}


def one_word_names(key: str, grammar: Grammar) -> set[str]:
    """Returns the forename and the surname of a full name."""
    return {key.partition(" ")[0], surname_of(key, grammar)}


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
    grammar: Grammar,
) -> dict[str, str]:
    """Returns the full name for each surname that has one bearer in a document, who is a person.

    The tagger may say that it is a person. So may a title, as in "Mr Blair": `titled` holds the
    words that follow one. And so may a forename and a surname that no dictionary has.
    """
    of_people = set(titled)
    bearers: dict[str, set[str]] = {}
    for start, key, is_person in full_names:
        forename, surname = tokens.words[start], surname_of(key, grammar)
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


def is_plural_of(word: str, surname: str) -> bool:
    """Whether a word has a surname's key only by losing its ending, as "Aids" has that of "Aid"."""
    return len(word) > len(surname) and word.lower().startswith(surname)


def bearer_in_document(surname: Variant, document_keys: Iterable[str], grammar: Grammar) -> str:
    """Returns a learnt surname's usual bearer, or the surname if a document names another."""
    bearers = {k for k in document_keys if " " in k and surname_of(k, grammar) == surname.form}
    return surname.key if bearers <= {surname.key} else surname.form


def learn_surnames(
    people: Counter[str],
    surnamed: Counter[str],
    mentions: Counter[str],
    spellings: Mapping[str, str],
    grammar: Grammar,
) -> Iterator[Variant]:
    """Yields each surname that has one usual bearer in a collection.

    The counts are of the documents that have each key as a person's full name, of those that also
    show its last word to be a surname, and of those that have each key at all.
    """
    bearers: dict[str, Counter[str]] = {}
    shown, mentioned = Counter[str](), Counter[str]()
    for form, count in people.items():
        name = spellings.get(form, form)
        bearers.setdefault(surname_of(form, grammar), Counter())[name] += count
        shown[name] += surnamed[form]
        mentioned[name] += mentions[form]
    forenames = {name.partition(" ")[0] for name, count in people.items() if count > 1}
    for surname, names in bearers.items():
        name, count = max(names.items(), key=lambda counted: counted[::-1])
        # A word that mostly stands alone is more than this person's name.
        needed = max(_LEAST_DOCUMENTS, _USUAL_SHARE * names.total(), mentions[surname])
        first = name.partition(" ")[0]
        # A forename shows the word after it to be a surname, unless that is a forename too.
        is_surname = shown[name] > 0 or (
            first in grammar.forenames and surname not in grammar.forenames
        )
        is_person = is_surname and count >= _LEAST_AS_PERSON * mentioned[name]
        # "Sony" is better known than "Sony Ericsson", and so is no forename.
        is_person &= first in grammar.forenames or mentions[first] <= mentioned[name]
        if is_person and surname not in forenames and count >= needed:
            yield Variant(surname, name, VariantKind.SURNAME)
