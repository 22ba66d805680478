"""Applies the user's own phrases to a batch's spans."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, count, takewhile
from typing import NamedTuple

import numpy as np

from enricher.arrays import Codes, Flags, ranges
from enricher.extraction.candidates.phrases import Listed
from enricher.extraction.candidates.spans import Spans, edges
from enricher.keys.group import DocumentGroup
from enricher.keys.lexicon import Lexicon
from enricher.keys.phrase_keys import is_name, key_of
from enricher.keys.variants import Renaming
from enricher.learnt import LearntKeys
from enricher.options import MAX_KEY, WILDCARD, Vocabulary, is_pattern
from enricher.text.clean.characters import UNSPACED
from enricher.text.clean.passages import clean_phrase
from enricher.text.memo import Memo
from enricher.text.tokens import Pos, Tokens

# Phrases are compared piece by piece, so that they match however a tokenizer divides them.
_PIECE = re.compile(rf"[^\W_{UNSPACED}]+|[^ _-]")
_ACRONYM_PLURAL = re.compile(r"(?<=[A-Z\d]{2})s\b")
_FUNCTION_WORDS = {Pos.PRON, Pos.DET, Pos.ADP, Pos.AUX, Pos.CCONJ, Pos.SCONJ, Pos.PART}
_FAVOUR: dict[Listed | None, float] = {Listed.BOOSTED: 3, Listed.PREFERRED: 1000}

Pieces = tuple[str, ...]


class VocabularyMatches(NamedTuple):
    """Spans, and how each is `Listed`. Further spans must be `renamed`, and pass `allows`."""

    spans: Spans
    listed: Codes
    renamed: Callable[[Spans], Spans]
    allows: Callable[[Spans], Flags] = lambda spans: np.ones(len(spans.keys), np.bool_)


class Matcher:
    """Finds listed phrases whatever their case, number, hyphens or parts of speech."""

    def __init__(
        self, vocabulary: Vocabulary, lexicon: Lexicon, learnt: LearntKeys | None = None
    ) -> None:
        self._lexicon = lexicon
        self._known_pieces = Memo(self._pieces)
        self._synonyms = {
            self._pieces(clean_phrase(phrase)): clean_phrase(key).lower()
            for key, phrases in vocabulary.synonyms.items()
            for phrase in (key, *phrases)
        }
        self._blocked = self._with_synonyms([p for p in vocabulary.block if not is_pattern(p)])
        self._patterns = _Patterns(map(self._pattern, filter(is_pattern, vocabulary.block)))
        self._standing = dict.fromkeys(self._synonyms, Listed.NAMED)
        self._standing |= dict.fromkeys(self._with_synonyms(vocabulary.boost), Listed.BOOSTED)
        self._standing |= dict.fromkeys(self._with_synonyms(vocabulary.prefer), Listed.PREFERRED)
        self._cased = {
            self._pieces(clean_phrase(p)): _capitals(clean_phrase(p)) for p in vocabulary.capitals
        }
        # One preferred phrase is one facet, hyphenated as the user listed it.
        spelled = [
            clean_phrase(phrase).lower() for phrase in (*vocabulary.boost, *vocabulary.prefer)
        ]
        self._hyphenations = {phrase.replace("-", " "): phrase for phrase in spelled}
        self._listed = {*self._standing, *self._blocked}
        self._beginnings = {p[:end] for p in self._listed for end in range(1, len(p) + 1)}
        self._is_blocked = Memo(self._blocks)
        self._is_idle = not (self._listed or vocabulary.block)
        self._favoured = {p for p, standing in self._standing.items() if standing in _FAVOUR}
        self._has_favoured = Memo(self._holds_favoured, 5000)
        # A form that the vocabulary has a word on takes no key that was learnt for it.
        named = self._listed | {self._pieces(clean_phrase(key)) for key in vocabulary.labels}
        self._meanings = learnt.meanings if learnt else {}
        if named or vocabulary.block:
            self._meanings = {
                form: meanings
                for form, meanings in self._meanings.items()
                if self._pieces(form) not in named and not self._blocks(form)
            }

    def apply(
        self, batch: DocumentGroup, spans: Spans, own: Mapping[tuple[int, str], str] | None = None
    ) -> VocabularyMatches:
        """Merges variants, then puts listed phrases in place of the spans inside them.

        `own` holds the variants that each document shows. Blocking wins over preferring.
        """
        variants = Renaming(batch, spans, own or {}, self._meanings)
        if self._is_idle:
            return VocabularyMatches(variants(spans), np.zeros(len(spans.keys), np.uint8), variants)
        tokens, bounds, keys, listed = batch.tokens, [], [], []
        covered_to = np.zeros(len(tokens.words), np.intp)
        # Whether each token goes on with a name that the one before it is in.
        continues = np.zeros(len(tokens.words), np.bool_)
        continues[ranges(spans.starts + 1, spans.ends)[0]] = True
        is_named = batch.has("capital") | (tokens.names > 0)
        continues &= is_named & np.roll(is_named, 1)
        for start, end, pieces in self._matches(tokens):
            if pieces in self._synonyms and (continues[start] or continues[end]):
                continue
            inside_another = covered_to[start] >= end
            covered_to[start:end] = covered_to[start:end].clip(end)
            standing = self._standing.get(pieces)
            if pieces not in self._blocked and not (inside_another and standing == Listed.NAMED):
                bounds.append((start, end))
                keys.append(key_of(tokens, start, end, self._lexicon))
                listed.append(pieces)

        def renamed(spans: Spans) -> Spans:
            """A variant of a listed phrase follows that phrase."""
            merged = variants(spans)
            pairs = zip(spans.keys, merged.keys, strict=True)
            return merged._replace(
                keys=[old if new == old else self._key(new) for old, new in pairs]
            )

        def allows(spans: Spans) -> Flags:
            is_blocked = bytes(map(self._is_blocked.__getitem__, spans.keys))
            return (covered_to[spans.starts] < spans.ends) & ~np.frombuffer(is_blocked, np.bool_)

        starts, ends = edges(bounds)
        found = renamed(Spans(starts, ends, keys))
        found.keys[:] = map(self._key, found.keys, listed)
        is_fit = np.array(
            [len(k) <= MAX_KEY and not self._is_blocked[k] for k in found.keys], np.bool_
        )
        kept = (merged := renamed(spans)).where(allows(merged))
        standings = np.array([*map(self._standing.get, listed)], np.uint8)[is_fit]
        listing = np.concatenate([np.zeros(len(kept.keys), np.uint8), standings])
        return VocabularyMatches(kept.plus(found.where(is_fit)), listing, renamed, allows)

    def name_keys(self, batch: DocumentGroup, names: Spans) -> list[str]:
        """Each name's key after the variants and synonyms; empty for one that is blocked."""
        keys = Renaming(batch, names, {}, self._meanings)(names).keys
        if self._is_idle:
            return keys
        return [
            "" if self._is_blocked[key] or self._known_pieces[key] in self._blocked else key
            for key in map(self._key, keys)
        ]

    def favour(self, key: str) -> float:
        """How many times a name's importance counts, by the vocabulary."""
        return _FAVOUR.get(self._standing.get(self._known_pieces[key]), 1) if self._standing else 1

    def favoured_sentences(self, sentences: Iterable[str]) -> list[str]:
        """Those of some sentences that have the words of a preferred or a boosted phrase."""
        found = filter(self._has_favoured.__getitem__, sentences) if self._favoured else ()
        return list(map(str.strip, found))

    def favoured_spans(self, tokens: Tokens) -> Iterator[tuple[int, int]]:
        """Yields the start and end of each use of a preferred or a boosted phrase."""
        return ((start, end) for start, end, p in self._matches(tokens) if p in self._favoured)

    def _holds_favoured(self, sentence: str) -> bool:
        pieces = self._pieces(sentence)
        for start in range(len(pieces)):
            beginnings = (pieces[start:end] for end in range(start + 1, len(pieces) + 1))
            if not self._favoured.isdisjoint(takewhile(self._beginnings.__contains__, beginnings)):
                return True
        return False

    def _key(self, key: str, pieces: Pieces = ()) -> str:
        key = self._synonyms.get(pieces or self._known_pieces[key], key)
        return self._hyphenations.get(key.replace("-", " "), key)

    def _blocks(self, key: str) -> bool:
        pieces = self._pieces(key)
        is_listed = pieces in self._blocked and pieces not in self._cased
        return is_listed or self._patterns.match(pieces)

    def _pattern(self, phrase: str) -> Pieces:
        parts = (
            (WILDCARD,) if word == WILDCARD else self._pieces(clean_phrase(word))
            for word in phrase.split()
        )
        return tuple(chain.from_iterable(parts))

    def _matches(self, tokens: Tokens) -> Iterator[tuple[int, int, Pieces]]:
        """Yields the listed phrases' occurrences by start, the longest first."""
        each = list(map(self._known_pieces.__getitem__, tokens.words))
        for start in compress(count(), map(self._beginnings.__contains__, each)):
            found, pieces = [], each[start]
            end = start + 1
            while pieces in self._beginnings:
                if pieces in self._listed and each[end - 1]:
                    found.append((start, end, pieces))
                if end == len(each) or end - start > MAX_KEY:
                    break
                pieces += each[end]
                end += 1
            for match in reversed(found):
                # "US" and "IT" must not match the pronouns.
                lone_function_word = match[1] == start + 1 and tokens.pos[start] in _FUNCTION_WORDS
                is_word = not lone_function_word or tokens.words[start].isupper()
                if is_word and (match[2] not in self._cased or self._has_capitals(tokens, *match)):
                    yield match

    def _has_capitals(self, tokens: Tokens, start: int, end: int, pieces: Pieces) -> bool:
        """Whether it is written as listed, and not merely because it opens a sentence."""
        written = _capitals(" ".join(tokens.words[start:end]))
        return written == self._cased[pieces] and (end - start > 1 or is_name(tokens, start))

    def _with_synonyms(self, phrases: Sequence[str]) -> set[Pieces]:
        listed = {self._pieces(clean_phrase(phrase)) for phrase in phrases}
        keys = {self._synonyms[pieces] for pieces in listed if pieces in self._synonyms}
        return listed | {pieces for pieces, key in self._synonyms.items() if key in keys}

    def _pieces(self, text: str) -> Pieces:
        lexicon = self._lexicon
        base = lexicon.singulars if lexicon.grammar.endings else lexicon.stems
        lower = lexicon.spelling(_ACRONYM_PLURAL.sub("", text))
        return tuple(base[piece] for piece in _PIECE.findall(lower))


class _Patterns:
    """Blocked phrases in which a star stands for one piece or more."""

    def __init__(self, patterns: Iterable[Pieces]) -> None:
        listed = set(patterns)
        uses = Counter(piece for each in listed for piece in each)
        # Each is filed under its rarest piece, so that a key is tried against few of them.
        self._by_piece: dict[str, list[Pieces]] = {}
        for each in listed:
            rarest = min(set(each) - {WILDCARD}, key=uses.__getitem__, default=WILDCARD)
            self._by_piece.setdefault(rarest, []).append(each)
        self._compiled = Memo(self._compile)

    def match(self, pieces: Pieces) -> bool:
        filed = self._by_piece.keys() & {*pieces, WILDCARD}
        spaced = "".join(f"{each} " for each in pieces)
        return any(self._compiled[piece].fullmatch(spaced) for piece in filed)

    def _compile(self, piece: str) -> re.Pattern[str]:
        """Matches the patterns filed under a piece. Each piece of a key has a space after it."""
        return re.compile(
            "|".join(
                "".join("(?:.+ )" if p == WILDCARD else re.escape(f"{p} ") for p in pattern)
                for pattern in self._by_piece[piece]
            )
        )


def _capitals(text: str) -> str:
    return "".join(filter(str.isupper, text))
