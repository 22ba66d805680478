"""The rules of number: a key is singular, unless it is a name or has no singular."""

import re

from enricher.keys.bases import Bases
from enricher.languages.endings import bases_of, forms_of
from enricher.languages.grammar import Grammar
from enricher.name_types import NO_NAME, NameType
from enricher.text.dictionary import Dictionary
from enricher.text.memo import Memo
from enricher.text.tokens import PLURAL, Pos, Tokens

# An acronym takes a small "s" in any language: "GPUs".
_PLURAL_ACRONYM = re.compile(r"[A-Z\d]{2,}s")
_ACRONYM_ENDING = re.compile(r"(?<=[A-Z\d]{2})s\b")


class Singulars(Memo[str, str]):
    """Gives a lower-case word's singular, by the language's endings and the model's dictionary."""

    def __init__(self, grammar: Grammar, dictionary: Dictionary) -> None:
        super().__init__(self._singular)
        self.grammar, self._dictionary = grammar, dictionary
        self._plural_endings = tuple(plural for plural, _ in grammar.endings)

    def _singular(self, word: str) -> str:
        grammar, dictionary = self.grammar, self._dictionary
        if word in grammar.invariable:
            return word
        if word in grammar.irregular:
            return grammar.irregular[word]
        listed = dictionary.irregular.get(word)
        if not (listed or word.endswith(self._plural_endings) or "-" in word):
            return word
        if listed == word or word.endswith(grammar.never_plural):
            return word
        if word in dictionary.nouns and word.endswith(grammar.singular_if_listed):
            return word
        # A word that is nothing but an ending, such as "aux", does not have that ending.
        endings = (ending for ending in grammar.endings if ending[0] != word)
        guesses = bases_of(word, endings) if len(word) > 2 else []
        known = dictionary.words if grammar.adjectives_agree else dictionary.nouns
        for guess in guesses:
            if guess in known and len(guess) > 1:
                return guess
        # Where adjectives agree, the model's list also turns feminines into masculines.
        if listed and word not in known and (guesses or not grammar.adjectives_agree):
            return listed
        if "-" in word.strip("-"):
            return self._singular_of_compound(word)
        is_lemma = word in known and not word.endswith(grammar.sure_plurals)
        if not guesses or is_lemma or word.endswith(grammar.singular_endings):
            return word
        return guesses[0] if len(word) > 3 and word.isalpha() else word

    def _singular_of_compound(self, word: str) -> str:
        *modifiers, head = word.split("-")
        if len(modifiers) == 2 and modifiers[1] in self.grammar.inner_links:
            return "-".join([self[modifiers[0]], modifiers[1], head])
        if self.grammar.adjectives_agree and self[head] != head:
            modifiers = [self[part] if len(part) > 3 else part for part in modifiers]
        return "-".join([*modifiers, self[head]])


def possible_singulars(word: str, grammar: Grammar) -> list[str]:
    """Returns all that a word could be the plural of, for a caller that has no dictionary."""
    return bases_of(word, (("s", ""), *grammar.endings)) if len(word) > 2 else []


def possible_plurals(key: str, grammar: Grammar) -> list[str]:
    """Returns all that the plural of a key could be, by the ending of its last word."""
    return forms_of(key, grammar.endings)


def with_singular_acronyms(text: str) -> str:
    """Returns the text with "GPU" for "GPUs"."""
    return _ACRONYM_ENDING.sub("", text)


def with_singular_end(key: str, singulars: Singulars) -> str:
    """Returns a name's key with its last word singular: "heat pump" for that of "Heat Pumps"."""
    rest, space, last = key.rpartition(" ")
    return rest + space + singulars[last]


def singular_words(
    tokens: Tokens, start: int, end: int, singulars: Singulars, bases: Bases
) -> list[str]:
    """Returns a phrase's words in lower case, and in the number that its key has."""
    grammar = singulars.grammar
    words = list(map(str.lower, tokens.words[start:end]))
    # What follows a preposition keeps its number: "base de données". So only a head can change.
    head_size = 1
    while head_size < len(words) and not (
        words[head_size] in grammar.links or words[head_size] in grammar.name_links
    ):
        head_size += 1
    last = head_size - 1
    if _PLURAL_ACRONYM.fullmatch(tokens.words[start + last]):
        words[last] = words[last][:-1]
    elif grammar.inflections or not grammar.endings:
        words[:head_size] = _attested_head(tokens, start, words, head_size, bases)
    elif grammar.adjectives_agree:
        words[:head_size] = _agreeing_head(tokens, start, words, head_size, singulars)
    elif (singular := singulars[words[last]]) != words[last]:
        is_name = tokens.earns_capital(start + last) and not _is_counted(
            tokens, start, start + last
        )
        if not is_name and " ".join(words[-2:]) not in grammar.invariable:
            words[last] = singular
    return words


def _is_counted(tokens: Tokens, start: int, word: int) -> bool:
    """Whether a capitalised word is the plural of a kind of person or thing: "Tories", "Oscars".

    It is not if it ends a longer name, or if it names a person, an organisation or a place.
    """
    is_alone = word == start or tokens.words[word - 1].islower()
    is_a_kind = tokens.name_type.item(word) in (NO_NAME, NameType.OTHER)
    return is_alone and is_a_kind and bool(tokens.morphology.item(word) & PLURAL)


def _agreeing_head(
    tokens: Tokens, start: int, words: list[str], head_size: int, singulars: Singulars
) -> list[str]:
    """Returns the head with its noun and adjectives all singular, or else as it is."""
    head, grammar = words[:head_size], singulars.grammar
    changed = [singulars[word] for word in head]
    if changed == head:
        return head
    tags = tokens.pos[start : start + head_size].tolist()
    noun = next((at for at, tag in enumerate(tags) if tag in (Pos.NOUN, Pos.PROPN)), 0)
    phrases = (" ".join(part).replace("' ", "'") for part in (words[noun : noun + 2], words))
    if tokens.earns_capital(start + noun) or not grammar.invariable.isdisjoint(phrases):
        return head
    if head[noun] in grammar.invariable and head[noun] not in grammar.irregular.values():
        return head
    return [
        changed[at] if at <= noun or tokens.words[start + at].islower() else word
        for at, word in enumerate(head)
    ]


def _attested_head(
    tokens: Tokens, start: int, words: list[str], head_size: int, bases: Bases
) -> list[str]:
    """Returns the head in its base form, or as it is if its adjectives' forms are not known."""
    head, grammar, lemma = words[:head_size], bases.grammar, tokens.lemma
    tags = tokens.pos[start : start + head_size].tolist()
    nouns = [at for at, tag in enumerate(tags) if tag in (Pos.NOUN, Pos.PROPN)] or [head_size - 1]
    noun = nouns[0] if grammar.adjectives_agree else nouns[-1]
    if lemma is None:
        return head
    written = tokens.words[start : start + head_size]
    phrases = (" ".join(part) for part in (words[noun : noun + 2], words[: noun + 1], words))
    keeps_number = not grammar.invariable.isdisjoint(phrases)
    is_name = noun < head_size - 1 or tags[noun] == Pos.PROPN
    if is_name and not keeps_number and all(word[0].isupper() for word in written[noun:]):
        return [*head[:noun], *map(lemma, range(start + noun, start + head_size))]
    head[noun] = words[noun] if keeps_number else lemma(start + noun)
    if not grammar.adjectives_agree:
        return head
    morphology, is_same = tokens.morphology.item(start + noun), head[noun] == words[noun]
    is_plural = bool(morphology & PLURAL)
    if is_same and not (is_plural or grammar.case_endings):
        return head
    is_plural = is_plural or (noun > 0 and _opens_as_a_plural(tokens, start, bases))
    stays_plural = is_same and is_plural and not head[noun].endswith(grammar.numberless)
    gender = "plural" if stays_plural else bases.gender(head[noun], morphology)
    for at, word in enumerate(written):
        if at not in nouns:
            if (agreeing := bases.of_adjective(word, gender)) is None:
                return words[:head_size]
            head[at] = agreeing
        elif at > noun and word.islower() and not stays_plural:
            head[at] = lemma(start + at)  # "pareja piloto", or an adjective taken for a noun
    return head


def _opens_as_a_plural(tokens: Tokens, start: int, bases: Bases) -> bool:
    """Whether a phrase has no article, and its first adjective has the plural's ending.

    The tagger misses the number of many a loan: "einheimische Acts".
    """
    word = tokens.words[start]
    is_bare = tokens.pos.item(start - 1) not in (Pos.DET, Pos.ADP, Pos.ADJ)
    return is_bare and bases.of_adjective(word, "plural") == word.lower()
