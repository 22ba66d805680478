"""What a word could be a form of, told with no model but the word lists that we ship."""

from collections.abc import Sequence
from contextlib import suppress
from threading import Lock

import Stemmer

from enricher.extraction.lexicon.grammar import grammar_for
from enricher.text.memo import Memo
from enricher.text.models import OWN_MODELS, read_word_lists


class Roots(Memo[str, frozenset[str]]):
    """Each lower-case word's roots. Two words that a vocabulary takes for the same share one."""

    def __init__(self, languages: Sequence[str]) -> None:
        super().__init__(self._roots)
        self._lock = Lock()  # A stemmer keeps state while it works.
        self._endings, self._irregular, self._stemmers = [("s", "")], [], []
        for code in languages:
            grammar = grammar_for(code)
            self._endings += grammar.endings
            self._irregular.append(grammar.irregular)
            if (OWN_MODELS / code).is_dir():
                self._irregular.append(read_word_lists(OWN_MODELS / code)["irregular"])
            else:
                with suppress(KeyError):
                    self._stemmers.append(Stemmer.Stemmer(grammar.stemmer, 0))

    def _roots(self, word: str) -> frozenset[str]:
        roots = {word, *(each[word] for each in self._irregular if word in each)}
        roots |= {
            word.removesuffix(end) + base
            for end, base in self._endings
            if word.endswith(end) and len(word) > 2
        }
        with self._lock:
            roots |= {each.stemWord(word) for each in self._stemmers}
        return frozenset(each.replace("œ", "oe") for each in roots)
