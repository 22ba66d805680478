"""A vocabulary's phrases in one language: what it says of a key, and where a text has them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain, compress, count, takewhile
from typing import NamedTuple

from enricher.keys.lexicon import Lexicon
from enricher.keys.number import with_singular_acronyms
from enricher.keys.spelling import without_hyphens
from enricher.keys.typed import as_key
from enricher.keys.vocabulary.patterns import BlockedPatterns, Pieces
from enricher.options import MAX_KEY, WILDCARD, Vocabulary, is_pattern
from enricher.text.clean.characters import UNSPACED
from enricher.text.clean.passages import clean_phrase
from enricher.text.memo import Memo
from enricher.text.tokens import Pos, Tokens

# Phrases are compared piece by piece, so that they match however a tokenizer divides them.
_PIECE = re.compile(rf"[^\W_{UNSPACED}]+|[^ _-]")
_FUNCTION_WORDS = {Pos.PRON, Pos.DET, Pos.ADP, Pos.AUX, Pos.CCONJ, Pos.SCONJ, Pos.PART}

# The factor on a boosted phrase's odds, as the manual promises it.
BOOST = 3.0


class Listed(IntEnum):
    """How the vocabulary lists a phrase, from the weakest to the strongest."""

    NO = 0
    NAMED = 1  # It is in a merge, so it stands for its topic.
    BOOSTED = 2
    PREFERRED = 3


class Occurrence(NamedTuple):
    """A listed phrase in a text: the tokens from `start` up to `end`."""

    start: int
    end: int
    pieces: Pieces


class ListedPhrases:
    """Knows a vocabulary's phrases whatever their case, number, hyphens or parts of speech.

    A phrase is *favoured* if it is preferred or boosted.
    """

    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._cached_pieces = Memo(self._pieces)
        self.synonyms = {
            self._typed_pieces(phrase): as_key(key)
            for key, phrases in vocabulary.synonyms.items()
            for phrase in (key, *phrases)
        }
        self.blocked = self._with_synonyms([p for p in vocabulary.block if not is_pattern(p)])
        self._patterns = BlockedPatterns(map(self._pattern, filter(is_pattern, vocabulary.block)))
        self.listings = dict.fromkeys(self.synonyms, Listed.NAMED)
        self.listings |= dict.fromkeys(self._with_synonyms(vocabulary.boost), Listed.BOOSTED)
        self.listings |= dict.fromkeys(self._with_synonyms(vocabulary.prefer), Listed.PREFERRED)
        self._needed_capitals = {
            self._typed_pieces(phrase): _capitals(clean_phrase(phrase))
            for phrase in vocabulary.capitals
        }
        # One favoured phrase is one facet, hyphenated as the user listed it.
        favoured_keys = map(as_key, (*vocabulary.boost, *vocabulary.prefer))
        self._hyphenations = {without_hyphens(key): key for key in favoured_keys}
        self._sought = {*self.listings, *self.blocked}
        self._beginnings = {p[:end] for p in self._sought for end in range(1, len(p) + 1)}
        self._favoured = {p for p, listed in self.listings.items() if listed >= Listed.BOOSTED}
        self._labelled = set(map(self._typed_pieces, vocabulary.labels))
        # Whether it leaves every key as it is. It may still give labels.
        self.changes_nothing = not (self._sought or vocabulary.block)
        self.is_blocked = Memo(self._blocks)
        self._has_favoured = Memo(self._holds_favoured, 5000)

    def without_listed(self, keys: Iterable[str]) -> Iterable[str]:
        """Returns those of some keys that no entry of the vocabulary is about."""
        if self.changes_nothing and not self._labelled:
            return keys
        listed = self._sought | self._labelled
        return (key for key in keys if self._pieces(key) not in listed and not self._blocks(key))

    def merged_key(self, key: str, pieces: Pieces = ()) -> str:
        """Returns the key that a phrase is merged into, or else its own, hyphenated as listed."""
        key = self.synonyms.get(pieces or self._cached_pieces[key], key)
        return self._hyphenations.get(without_hyphens(key), key)

    def blocks_name(self, key: str) -> bool:
        """Whether a name is blocked. A name has the capitals that any entry may ask for."""
        return self.is_blocked[key] or self._cached_pieces[key] in self.blocked

    def listing(self, key: str) -> Listed:
        return (
            self.listings.get(self._cached_pieces[key], Listed.NO) if self.listings else Listed.NO
        )

    def occurrences(self, tokens: Tokens) -> Iterator[Occurrence]:
        """Yields each use of a phrase that is listed or blocked, by start and the longest first."""
        by_token = list(map(self._cached_pieces.__getitem__, tokens.words))
        for start in compress(count(), map(self._beginnings.__contains__, by_token)):
            starting_here, pieces, end = [], by_token[start], start + 1
            while pieces in self._beginnings:
                if pieces in self._sought and by_token[end - 1]:
                    starting_here.append(Occurrence(start, end, pieces))
                if end == len(by_token) or end - start > MAX_KEY:
                    break
                pieces += by_token[end]
                end += 1
            yield from (use for use in reversed(starting_here) if self._is_meant(use, tokens))

    def favoured_occurrences(self, tokens: Tokens) -> Iterator[Occurrence]:
        return (use for use in self.occurrences(tokens) if use.pieces in self._favoured)

    def favoured_sentences(self, sentences: Iterable[str]) -> list[str]:
        """Returns those of some untagged sentences that have the words of a favoured phrase."""
        kept = filter(self._has_favoured.__getitem__, sentences) if self._favoured else ()
        return list(map(str.strip, kept))

    def _is_meant(self, use: Occurrence, tokens: Tokens) -> bool:
        """Whether words that match a listed phrase are that phrase, by their capitals."""
        start, end, pieces = use
        is_one_word = end == start + 1
        # "US" and "IT" must not match the pronouns.
        if (
            is_one_word
            and tokens.pos[start] in _FUNCTION_WORDS
            and not tokens.words[start].isupper()
        ):
            return False
        if pieces not in self._needed_capitals:
            return True
        is_as_listed = _capitals("".join(tokens.words[start:end])) == self._needed_capitals[pieces]
        return is_as_listed and (not is_one_word or tokens.earns_capital(start))

    def _holds_favoured(self, sentence: str) -> bool:
        pieces = self._pieces(sentence)
        for start in range(len(pieces)):
            beginnings = (pieces[start:end] for end in range(start + 1, len(pieces) + 1))
            if not self._favoured.isdisjoint(takewhile(self._beginnings.__contains__, beginnings)):
                return True
        return False

    def _blocks(self, key: str) -> bool:
        """Whether a key is blocked wherever it stands. An entry with capitals needs the text."""
        pieces = self._pieces(key)
        is_listed = pieces in self.blocked and pieces not in self._needed_capitals
        return is_listed or self._patterns.match(pieces)

    def _with_synonyms(self, phrases: Sequence[str]) -> set[Pieces]:
        """Returns some phrases, and all that are merged into the same keys."""
        listed = set(map(self._typed_pieces, phrases))
        keys = {self.synonyms[pieces] for pieces in listed if pieces in self.synonyms}
        return listed | {pieces for pieces, key in self.synonyms.items() if key in keys}

    def _pattern(self, phrase: str) -> Pieces:
        parts = (
            (word,) if word == WILDCARD else self._typed_pieces(word) for word in phrase.split()
        )
        return tuple(chain.from_iterable(parts))

    def _typed_pieces(self, phrase: str) -> Pieces:
        return self._pieces(clean_phrase(phrase))

    def _pieces(self, text: str) -> Pieces:
        lexicon = self._lexicon
        # Without endings, a word's singular depends on its context, so its stem must serve.
        bases = lexicon.singulars if lexicon.grammar.endings else lexicon.stems
        spelt = lexicon.spelling(with_singular_acronyms(text))
        return tuple(bases[piece] for piece in _PIECE.findall(spelt))


def _capitals(text: str) -> str:
    return "".join(filter(str.isupper, text))
