"""Applies the user's own phrases to a document's candidates."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from enricher.extraction.candidates.spans import Span
from enricher.extraction.lexicon.keys import key_of
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.options import MAX_KEY, Vocabulary
from enricher.text.clean.passages import passages
from enricher.text.memo import Memo
from enricher.text.tokens import Pos, Tokens

# Phrases are compared piece by piece, so that they match however a tokenizer divides them.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"[^\W{_UNSPACED}]+|[^ -]")
_ACRONYM_PLURAL = re.compile(r"(?<=[A-Z\d]{2})s\b")
_FUNCTION_WORDS = {Pos.PRON, Pos.DET, Pos.ADP, Pos.AUX, Pos.CCONJ, Pos.SCONJ, Pos.PART}

Pieces = tuple[str, ...]


@dataclass(frozen=True)
class VocabularyMatches:
    """A document's spans, with the keys among them that the user prefers or has named.

    `allows` tells whether a further span may be added; None means that any may.
    """

    spans: Sequence[Span]
    preferred: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)
    allows: Callable[[Span], bool] | None = None


class Matcher:
    """Finds listed phrases whatever their case, number, hyphens or parts of speech."""

    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._token_pieces = Memo(self._pieces)
        self._synonyms = {
            self._pieces(_clean(phrase)): _clean(key).lower()
            for key, phrases in vocabulary.synonyms.items()
            for phrase in (key, *phrases)
        }
        self._blocked = self._with_synonyms(vocabulary.block)
        self._preferred = self._with_synonyms(vocabulary.prefer)
        # One preferred phrase is one facet, hyphenated as the user listed it.
        spelled = [_clean(phrase).lower() for phrase in vocabulary.prefer]
        self._hyphenations = {phrase.replace("-", " "): phrase for phrase in spelled}
        self._listed = {*self._synonyms, *self._blocked, *self._preferred}
        self._beginnings = {p[:end] for p in self._listed for end in range(1, len(p) + 1)}

    def apply(self, tokens: Tokens, spans: Sequence[Span]) -> VocabularyMatches:
        """Puts listed phrases in place of the spans inside them. Blocking wins over preferring."""
        if not self._listed:
            return VocabularyMatches(spans)
        matches = VocabularyMatches([])
        added = []
        covered_to = [0] * len(tokens.words)
        for start, end, pieces in self._matches(tokens):
            inside_another = covered_to[start] >= end
            covered_to[start:end] = [max(end, reach) for reach in covered_to[start:end]]
            if pieces in self._blocked or (inside_another and pieces not in self._preferred):
                continue
            key = self._synonyms.get(pieces) or key_of(tokens, start, end, self._lexicon)
            key = self._hyphenations.get(key.replace("-", " "), key)
            if len(key) <= MAX_KEY:
                added.append(Span(start, end, key))
                (matches.preferred if pieces in self._preferred else matches.named).add(key)

        def allows(span: Span) -> bool:
            if covered_to[span.start] >= span.end:
                return False
            return not self._blocked or self._pieces(span.key) not in self._blocked

        return VocabularyMatches(
            [*filter(allows, spans), *added], matches.preferred, matches.named, allows
        )

    def _matches(self, tokens: Tokens) -> Iterator[tuple[int, int, Pieces]]:
        """Yields the listed phrases' occurrences by start, the longest first."""
        each = [self._token_pieces[word] for word in tokens.words]
        for start, pieces in enumerate(each):
            found = []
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
                if not lone_function_word or tokens.words[start].isupper():
                    yield match

    def _with_synonyms(self, phrases: Sequence[str]) -> set[Pieces]:
        listed = {self._pieces(_clean(phrase)) for phrase in phrases}
        keys = {self._synonyms[pieces] for pieces in listed if pieces in self._synonyms}
        return listed | {pieces for pieces, key in self._synonyms.items() if key in keys}

    def _pieces(self, text: str) -> Pieces:
        lexicon = self._lexicon
        base = lexicon.singulars if lexicon.grammar.endings else lexicon.stems
        lower = _ACRONYM_PLURAL.sub("", text).lower()
        return tuple(base[piece] for piece in _PIECE.findall(lower))


def _clean(phrase: str) -> str:
    return " ".join(passages(phrase))
