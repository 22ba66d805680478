"""What a word could be a form of, told with no model but the word lists that we ship."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from threading import Lock

import Stemmer

from enricher.languages.grammar import grammar_for
from enricher.text.clean.characters import UNSPACED
from enricher.text.memo import Memo
from enricher.text.models import OWN_MODELS, read_word_lists

WORD = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")


def has_word_lists(language: str) -> bool:
    """Whether we ship the lists that its keys are made from."""
    return (OWN_MODELS / language).is_dir()


class Roots(Memo[str, frozenset[str]]):
    """Each lower-case word's roots. Two words that a vocabulary takes for the same share one.

    `learnt` pairs a word with a base that only a spaCy model knows, as the collection showed it.
    """

    def __init__(self, languages: Sequence[str], learnt: Iterable[tuple[str, str]] = ()) -> None:
        super().__init__(self._roots)
        self._lock = Lock()  # A stemmer keeps state while it works.
        self._endings, self._irregular, self._stemmers = [("s", "")], [], []
        self._learnt: dict[str, list[str]] = {}
        for word, base in learnt:
            self._learnt.setdefault(word, []).append(base)
        for code in languages:
            grammar = grammar_for(code)
            self._endings += grammar.endings
            self._irregular.append(grammar.irregular)
            if has_word_lists(code):
                self._irregular.append(read_word_lists(OWN_MODELS / code)["irregular"])
            else:
                with suppress(KeyError):
                    self._stemmers.append(Stemmer.Stemmer(grammar.stemmer, 0))

    def _roots(self, word: str) -> frozenset[str]:
        return self._by_rule(word).union(*map(self._by_rule, self._learnt.get(word, ())))

    def _by_rule(self, word: str) -> frozenset[str]:
        roots = {word, *(each[word] for each in self._irregular if word in each)}
        roots |= {
            word.removesuffix(end) + base
            for end, base in self._endings
            if word.endswith(end) and len(word) > 2
        }
        with self._lock:
            roots |= {each.stemWord(word) for each in self._stemmers}
        return frozenset(each.replace("œ", "oe") for each in roots)
