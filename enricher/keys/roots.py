"""Tells what a word could be a form of, with no model but the word lists that we ship."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from threading import Lock

import Stemmer

from enricher.keys.number import possible_singulars
from enricher.languages.grammar import grammar_for
from enricher.text.clean.characters import UNSPACED
from enricher.text.memo import Memo
from enricher.text.models import SHIPPED_MODELS, read_word_lists

WORD = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")


def has_word_lists(language: str) -> bool:
    """Whether we ship the word lists that a language's keys are made from."""
    return (SHIPPED_MODELS / language).is_dir()


class Roots(Memo[str, frozenset[str]]):
    """Gives a lower-case word's roots. Two words that a vocabulary takes for the same share one.

    `learnt` pairs a word with a base that only a spaCy model knows, as the collection showed it.
    """

    def __init__(self, languages: Sequence[str], learnt: Iterable[tuple[str, str]] = ()) -> None:
        super().__init__(self._roots)
        self._lock = Lock()  # A stemmer keeps state while it works.
        self._grammars = list(map(grammar_for, languages))
        self._irregular, self._stemmers = [grammar.irregular for grammar in self._grammars], []
        self._learnt: dict[str, list[str]] = {}
        for word, base in learnt:
            self._learnt.setdefault(word, []).append(base)
        for language in languages:
            if has_word_lists(language):
                self._irregular.append(read_word_lists(SHIPPED_MODELS / language)["irregular"])
            else:
                with suppress(KeyError):  # Snowball has no algorithm for the language.
                    self._stemmers.append(Stemmer.Stemmer(grammar_for(language).stemmer, 0))

    def _roots(self, word: str) -> frozenset[str]:
        return self._by_rule(word).union(*map(self._by_rule, self._learnt.get(word, ())))

    def _by_rule(self, word: str) -> frozenset[str]:
        roots = {word, *(bases[word] for bases in self._irregular if word in bases)}
        roots.update(*(possible_singulars(word, grammar) for grammar in self._grammars))
        with self._lock:
            roots |= {stemmer.stemWord(word) for stemmer in self._stemmers}
        return frozenset(root.replace("œ", "oe") for root in roots)
