"""A vocabulary's phrases in one language: what it says of a key, and where a text has them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain, compress, count, takewhile
from typing import NamedTuple

from enricher.keys.lexicon import Lexicon
from enricher.keys.number import with_singular_acronyms
from enricher.keys.spelling import without_hyphens, without_stops_in_initials
from enricher.keys.typed import as_key
from enricher.keys.vocabulary.patterns import BlockedPatterns, Segments
from enricher.options import MAX_KEY, WILDCARD, Vocabulary, is_pattern
from enricher.text.clean.characters import UNSPACED
from enricher.text.clean.passages import clean_phrase
from enricher.text.memo import Memo
from enricher.text.tokens import Pos, Tokens

# Phrases are compared segment by segment, so that they match however a tokenizer divides them.
_SEGMENT = re.compile(rf"[^\W_{UNSPACED}]+|[^ _-]")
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
    segments: Segments


class ListedPhrases:
    """Knows a vocabulary's phrases whatever their case, number, hyphens or parts of speech.

    A phrase is *favoured* if it is preferred or boosted.
    """

    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._cached_segments = Memo(self._segments)
        aliases = lexicon.grammar.aliases.items()
        self._aliases = {self._segments(form): self._segments(key) for form, key in aliases}
        self.synonyms = {
            self._typed_segments(phrase): as_key(key)
            for key, phrases in vocabulary.synonyms.items()
            for phrase in (key, *phrases)
        }
        self.blocked = self._with_synonyms([p for p in vocabulary.block if not is_pattern(p)])
        self._patterns = BlockedPatterns(map(self._pattern, filter(is_pattern, vocabulary.block)))
        self.listings = dict.fromkeys(self.synonyms, Listed.NAMED)
        self.listings |= dict.fromkeys(self._with_synonyms(vocabulary.boost), Listed.BOOSTED)
        self.listings |= dict.fromkeys(self._with_synonyms(vocabulary.prefer), Listed.PREFERRED)
        self._needed_capitals = {
            self._typed_segments(phrase): _capitals(clean_phrase(phrase))
            for phrase in vocabulary.capitals
        }
        # One favoured phrase is one facet, hyphenated as the user listed it.
        favoured_keys = map(as_key, (*vocabulary.boost, *vocabulary.prefer))
        self._hyphenations = {without_hyphens(key): key for key in favoured_keys}
        self._sought = {*self.listings, *self.blocked}
        self._sought |= {form for form, key in self._aliases.items() if key in self._sought}
        self._beginnings = {p[:end] for p in self._sought for end in range(1, len(p) + 1)}
        self._favoured = {p for p, listed in self.listings.items() if listed >= Listed.BOOSTED}
        self._labelled = set(map(self._typed_segments, vocabulary.labels))
        # Whether it leaves every key as it is. It may still give labels.
        self.changes_nothing = not (self._sought or vocabulary.block)
        self.is_blocked = Memo(self._blocks)
        self._has_favoured = Memo(self._holds_favoured, 5000)

    def without_listed(self, keys: Iterable[str]) -> Iterable[str]:
        """Returns those of some keys that no entry of the vocabulary is about."""
        if self.changes_nothing and not self._labelled:
            return keys
        listed = self._sought | self._labelled
        return (key for key in keys if self._segments(key) not in listed and not self._blocks(key))

    def merged_key(self, key: str, segments: Segments = ()) -> str:
        """Returns the key that a phrase is merged into, or else its own, hyphenated as listed."""
        key = self.synonyms.get(segments or self._cached_segments[key], key)
        return self._hyphenations.get(without_hyphens(key), key)

    def blocks_name(self, key: str) -> bool:
        """Whether a name is blocked. A name has the capitals that any entry may ask for."""
        return self.is_blocked[key] or self._cached_segments[key] in self.blocked

    def listing(self, key: str) -> Listed:
        return (
            self.listings.get(self._cached_segments[key], Listed.NO) if self.listings else Listed.NO
        )

    def occurrences(self, tokens: Tokens) -> Iterator[Occurrence]:
        """Yields each use of a phrase that is listed or blocked, by start and the longest first."""
        by_token = list(map(self._cached_segments.__getitem__, tokens.words))
        for start in compress(count(), map(self._beginnings.__contains__, by_token)):
            starting_here, segments, end = [], by_token[start], start + 1
            while segments in self._beginnings:
                if segments in self._sought and by_token[end - 1]:
                    starting_here.append(
                        Occurrence(start, end, self._aliases.get(segments, segments))
                    )
                if end == len(by_token) or end - start > MAX_KEY:
                    break
                segments += by_token[end]
                end += 1
            yield from (use for use in reversed(starting_here) if self._is_meant(use, tokens))

    def favoured_occurrences(self, tokens: Tokens) -> Iterator[Occurrence]:
        return (use for use in self.occurrences(tokens) if use.segments in self._favoured)

    def favoured_sentences(self, sentences: Iterable[str]) -> list[str]:
        """Returns those of some untagged sentences that have the words of a favoured phrase."""
        kept = filter(self._has_favoured.__getitem__, sentences) if self._favoured else ()
        return list(map(str.strip, kept))

    def _is_meant(self, use: Occurrence, tokens: Tokens) -> bool:
        """Whether words that match a listed phrase are that phrase, by their capitals."""
        start, end, segments = use
        is_one_word = end == start + 1
        # "US" and "IT" must not match the pronouns.
        if (
            is_one_word
            and tokens.pos[start] in _FUNCTION_WORDS
            and not tokens.words[start].isupper()
        ):
            return False
        if segments not in self._needed_capitals:
            return True
        is_as_listed = (
            _capitals("".join(tokens.words[start:end])) == self._needed_capitals[segments]
        )
        return is_as_listed and (not is_one_word or tokens.earns_capital(start))

    def _holds_favoured(self, sentence: str) -> bool:
        segments = self._segments(sentence)
        for start in range(len(segments)):
            beginnings = (segments[start:end] for end in range(start + 1, len(segments) + 1))
            if not self._favoured.isdisjoint(takewhile(self._beginnings.__contains__, beginnings)):
                return True
        return False

    def _blocks(self, key: str) -> bool:
        """Whether a key is blocked wherever it stands. An entry with capitals needs the text."""
        segments = self._segments(key)
        is_listed = segments in self.blocked and segments not in self._needed_capitals
        return is_listed or self._patterns.match(segments)

    def _with_synonyms(self, phrases: Sequence[str]) -> set[Segments]:
        """Returns some phrases, and all that are merged into the same keys."""
        listed = set(map(self._typed_segments, phrases))
        keys = {self.synonyms[segments] for segments in listed if segments in self.synonyms}
        return listed | {segments for segments, key in self.synonyms.items() if key in keys}

    def _pattern(self, phrase: str) -> Segments:
        parts = (
            (word,) if word == WILDCARD else self._segments(clean_phrase(word))
            for word in phrase.split()
        )
        return tuple(chain.from_iterable(parts))

    def _typed_segments(self, phrase: str) -> Segments:
        """Returns the segments of the key that a typed phrase means, which may be its alias."""
        segments = self._segments(clean_phrase(phrase))
        return self._aliases.get(segments, segments)

    def _segments(self, text: str) -> Segments:
        lexicon = self._lexicon
        # Without endings, a word's singular depends on its context, so its stem must serve.
        bases = lexicon.singulars if lexicon.grammar.endings else lexicon.stems
        spelt = lexicon.spelling(with_singular_acronyms(without_stops_in_initials(text)))
        return tuple(bases[segment] for segment in _SEGMENT.findall(spelt))


def _capitals(text: str) -> str:
    return "".join(filter(str.isupper, text))
