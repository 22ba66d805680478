"""The rules for inflected words: a key takes a base form only if that is known to exist.

A model's lemmas are predictions, and a language's `inflections` are guesses, so either can invent a
word. A form is taken only if it is *attested*: by the document, by the model's word list, or, after
learning, by the collection. Otherwise the word stays as it was written.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import groupby, islice, product
from typing import NamedTuple

from enricher.keys.bases import Bases
from enricher.languages.endings import Rules, bases_by
from enricher.languages.grammar import Grammar
from enricher.text.tokens import PLURAL, Pos, Tokens

# Bounds on the work for one name: its words, and the ways to choose a base for each.
_LONGEST_NAME = 6
_MOST_CHOICES = 500
# A key is a plural if this share of its documents tag it so. Taggers often miss a loan's number.
_LEAST_PLURAL = 0.1

Words = tuple[str, ...]


class _Attested(NamedTuple):
    """What a document attests: its singular nouns, and its names with each of their ends."""

    nouns: Set[str]
    names: Set[Words]


def with_attested_lemmas(tokens: Tokens, bases: Bases) -> Tokens:
    """Returns the tokens, with a `lemma` that gives each noun and name as a key has it."""
    if tokens.lemma is None and not bases.grammar.inflections:
        return tokens
    return replace(tokens, lemma=_Lemmas(tokens, bases))


class _Lemmas:
    """Gives a token's attested base in lower case, or else its own word."""

    def __init__(self, tokens: Tokens, bases: Bases) -> None:
        self._tokens, self._bases, self._grammar = tokens, bases, bases.grammar
        self._words = list(map(str.lower, tokens.words))
        self._is_plural: list[int] = (tokens.morphology & PLURAL).tolist()
        self._pos: list[int] = tokens.pos.tolist()
        self._documents: dict[int, _Attested] = {}
        self._lemmas: dict[int, str] = {}

    def __call__(self, token: int) -> str:
        if token not in self._lemmas:
            self._lemmas[token] = self._name(token) if self._is_name(token) else self._noun(token)
        return self._lemmas[token]

    def _is_name(self, token: int) -> bool:
        word = self._tokens.words[token]
        if self._grammar.nouns_capitalised:
            return self._pos[token] == Pos.PROPN and word[0].isupper()
        return word[0].isupper() and self._tokens.earns_capital(token)

    def _predicted(self, token: int) -> str:
        return self._tokens.lemma(token).lower() if self._tokens.lemma else self._words[token]

    def _noun(self, token: int) -> str:
        word, grammar, bases = self._words[token], self._grammar, self._bases
        if word in grammar.irregular:
            return grammar.irregular[word]
        if word.rpartition("-")[2] in grammar.invariable or self._tokens.words[token].isupper():
            return word
        if bases.is_infinitive(word, self._words[token - 1]):
            return word
        is_plural = bool(self._is_plural[token]) or bases.looks_plural(word)
        lemma = self._predicted(token) if is_plural or word.endswith(grammar.case_endings) else word
        # The tagger may miss the number of a word that it never met.
        if is_plural or lemma != word or bases.rank_of_noun(word) is None:
            in_document, names = self._attested(token)
            # It also takes some names for plurals, but seldom every time.
            if (word,) in names and self._tokens.words[token].istitle():
                return word
            for form in (lemma, *bases.guesses[word]):
                if form != word and form in in_document and not bases.is_base(word, lemma):
                    return form
        return bases.of_noun[word, lemma, is_plural]

    def _name(self, token: int) -> str:
        """Returns a word of a name, as it is in the base form that the document gives that name."""
        rules, words = self._grammar.name_inflections, self._words
        if not rules or words[token] in self._grammar.technical:
            return words[token]
        start, end = token, token + 1
        while start > max(token - _LONGEST_NAME, 0) and self._is_name(start - 1):
            start -= 1
        while end < token + _LONGEST_NAME and self._is_name(end):
            end += 1
        attested = self._attested(token).names
        for first in range(start, token + 1):
            for form in _other_forms(words[first:end], rules):
                if form in attested:
                    return form[token - first]
        # Without the document's word for it, the model, the rules and the list must all agree.
        lemma = self._predicted(token)
        is_sure = lemma in bases_by(words[token], rules) and self._bases.is_usual_name(
            lemma, words[token]
        )
        return lemma if is_sure and end - start == 1 else words[token]

    def _attested(self, token: int) -> _Attested:
        bounds, words = self._tokens.document_bounds, self._words
        document = bisect_right(bounds, token) - 1
        if document not in self._documents:
            inside = range(bounds[document], bounds[document + 1])
            nouns = {
                words[at]
                for at in inside
                if self._pos[at] in (Pos.NOUN, Pos.PROPN) and not self._is_plural[at]
            }
            runs = groupby(inside, self._is_name) if self._grammar.name_inflections else ()
            names = [tuple(words[at] for at in run) for is_name, run in runs if is_name]
            ends = {name[-size:] for name in names for size in range(1, _LONGEST_NAME + 1)}
            self._documents[document] = _Attested(nouns, ends)
        return self._documents[document]


def _other_forms(words: Sequence[str], rules: Rules) -> Iterator[Words]:
    """Yields the words with some of them replaced by a base. Those that replace most come first."""
    choices = product(*([*bases_by(word, rules), word] for word in words))
    return (form for form in islice(choices, _MOST_CHOICES) if form != tuple(words))


def learn_singulars(
    plurals: Counter[str], mentions: Counter[str], grammar: Grammar
) -> Iterator[tuple[str, str]]:
    """Yields each key that stayed plural, with the singular that a collection attests for it.

    `plurals` counts the documents in which a key stayed plural, and `mentions` those that have it.
    """
    for key, count in plurals.items():
        if count > _LEAST_PLURAL * mentions[key]:
            forms = map(" ".join, _other_forms(key.split(), grammar.inflections))
            if singulars := [form for form in forms if mentions[form] > 2 * plurals[form]]:
                yield key, max(singulars, key=mentions.__getitem__)
