"""What is known of a language's words out of context: their kind, stem, singular and so on."""

import struct
from collections.abc import Sequence

import numpy as np
import Stemmer
from numpy.typing import NDArray

from enricher.keys.bases import Bases
from enricher.keys.number import Singulars
from enricher.keys.spelling import Speller
from enricher.keys.word_kinds import MAX_WORD, WordKind, kind_of
from enricher.languages.endings import bases_of
from enricher.languages.grammar import Grammar
from enricher.text.dictionary import Dictionary
from enricher.text.memo import Memo
from enricher.text.vectors import WordVectors

# Words from this rank on are all equally rare.
_RARE = 50_000
# Commonness by rank, which rises by 4 with each halving of the rank: 0 if rare, and 36 at most.
_COMMONNESS = (
    (np.rint(4 * np.log2(_RARE / (np.arange(_RARE + 1) + 50) + 1)) - 4).astype("u1").tobytes()
)
_MOST_LETTERS = 16
_MOST_PIECES = 3

# The facts about one word, which `DocumentGroup` describes. They are cached as bytes, so that the
# facts of a whole text are one join. `Lexicon._facts_of` lists them in this order.
_FLAGS = (
    "changes_in_key", "is_capitalised", "has_hyphen", "is_plural", "is_unlisted", "could_be_verb",
    "could_be_adjective", "is_vague", "is_general", "is_in_expression",
)  # fmt: skip
_FACTS = np.dtype(
    [
        *((name, "u1") for name in ("kind", "letters", "commonness")),
        *((name, "?") for name in _FLAGS),
        ("word_pieces", "u2", _MOST_PIECES),
    ]
)
_pack_facts = struct.Struct(f"=3B{len(_FLAGS)}?{_MOST_PIECES}H").pack
# Plain integers are quicker to compare and pack than an enumeration's members.
_PLAIN, _TECHNICAL = WordKind.PLAIN.value, WordKind.TECHNICAL.value


class Lexicon:
    """One language's words. Each look-up is cached, within a bound."""

    def __init__(
        self, grammar: Grammar, dictionary: Dictionary, vectors: WordVectors | None = None
    ) -> None:
        self.grammar, self.vectors = grammar, vectors
        self.stop_words = dictionary.stop_words
        self.spelling = Speller(grammar)
        self.singulars = Singulars(grammar, dictionary)
        self.bases = Bases(grammar, dictionary.word_list, self.singulars)
        try:
            stem = Stemmer.Stemmer(grammar.stemmer, 0).stemWord
        except KeyError:  # Snowball has no algorithm for the language.
            stem = str
        self.stems: Memo[str, str] = Memo(lambda word: stem(self.spelling(word)))
        self._dictionary = dictionary
        self._ranks = dictionary.ranks or (vectors.ranks if vectors else {})
        self._degree_endings = tuple(ending for ending, _ in grammar.degrees)
        self._phrase_enders = grammar.never or dictionary.stop_words
        self._listed = {*grammar.links, *grammar.name_links, *grammar.titles, *self._phrase_enders}
        self._in_expressions = {*grammar.idioms, *grammar.phrasal_nouns, *grammar.particles}
        self._facts: Memo[str, bytes] = Memo(self._facts_of)

    def facts(self, words: Sequence[str]) -> NDArray[np.void]:
        """Returns a record of facts for each word. `DocumentGroup` gives them by name."""
        return np.frombuffer(b"".join(map(self._facts.__getitem__, words)), _FACTS)

    def commonness(self, word: str) -> float:
        """Returns how common a word is in the language, from 0 to 1."""
        rank = min(self._ranks.get(word.lower(), _RARE), _RARE)
        return float(_COMMONNESS[rank] / _COMMONNESS[0])

    def is_word(self, word: str) -> bool:
        """Whether a token is a word, and no mark, number or possessive ending."""
        kind = self._facts[word][0]
        return kind not in (WordKind.BARRED, WordKind.NUMBER, WordKind.POSSESSIVE)

    def is_noun(self, word: str) -> bool:
        """Whether the dictionary lists any form of the word as a noun."""
        lower, dictionary = word.lower(), self._dictionary
        return self.singulars[lower] in dictionary.nouns or lower in dictionary.irregular

    def is_unlisted(self, word: str) -> bool:
        """Whether the model has a dictionary, and it lacks the word."""
        known, lower = self._dictionary.words, word.lower()
        return bool(known) and lower not in known and self.singulars[lower] not in known

    def _is_graded(self, word: str) -> bool:
        """Whether a word can only be a comparative or a superlative."""
        if not word.endswith(self._degree_endings):
            return False
        lower, adjectives = word.lower(), self._dictionary.adjectives
        bases = bases_of(lower, self.grammar.degrees)
        bases += [base[:-1] for base in bases if base[-2:-1] == base[-1:]]  # "bigger"
        is_graded = any(len(base) > 2 and base in adjectives for base in bases)
        return is_graded and word == lower and lower not in self._dictionary.nouns

    def _ends_vaguely(self, compound: str) -> bool:
        """Whether the part after a hyphen is a form of a vague word, as in "42-Jährigen"."""
        last = compound.rpartition("-")[2]
        return not self.grammar.vague.isdisjoint((last, *self.bases.guesses[last]))

    def _facts_of(self, word: str) -> bytes:
        lower, dictionary, grammar = word.lower(), self._dictionary, self.grammar
        singular, ranks = self.singulars[lower], self._ranks
        # Most words are plain, which is quick to tell.
        is_plain = word == lower and word.isalpha() and 1 < len(word) <= MAX_WORD
        is_plain = is_plain and word not in self._listed
        kind = _PLAIN if is_plain else kind_of(word, grammar, self._phrase_enders)
        is_plural = singular != lower
        is_respelt = "." in word or self.spelling(word) != lower
        is_vague = lower in grammar.vague or singular in grammar.vague or self._is_graded(word)
        is_general = singular in grammar.general
        if grammar.inflections:
            is_vague |= not grammar.vague.isdisjoint(self.bases.guesses[lower])
            is_vague |= word[0].isdigit() and self._ends_vaguely(lower)
            is_general |= not grammar.general.isdisjoint(self.bases.guesses[lower])
        is_vague &= not word.isupper()
        if grammar.credits:
            is_vague |= not grammar.credits.isdisjoint(lower.replace("/", "-").split("-"))
        pieces = self.vectors.pieces[lower] if self.vectors and kind else ()
        return _pack_facts(
            kind,
            min(len(word), _MOST_LETTERS),  # letters
            _COMMONNESS[min(ranks.get(lower, _RARE), ranks.get(singular, _RARE))],  # commonness
            is_plural or is_respelt or (kind == _TECHNICAL and word[-1] == "s"),  # changes_in_key
            word[0].isupper(),  # is_capitalised
            "-" in word,  # has_hyphen
            is_plural,
            singular not in dictionary.words,  # is_unlisted
            singular in dictionary.verbs,  # could_be_verb
            singular in dictionary.adjectives,  # could_be_adjective
            is_vague,
            is_general,
            word in self._in_expressions,  # is_in_expression
            *(*pieces, 0, 0, 0)[:_MOST_PIECES],
        )
