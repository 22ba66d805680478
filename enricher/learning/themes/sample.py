"""The documents that themes are found from, and what is kept of each."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from sys import intern
from typing import NamedTuple

import numpy as np

from enricher.arrays import Codes, Flags, Floats, Indices, count_within
from enricher.extraction.ranking import Ranking
from enricher.keys.group import DocumentGroup
from enricher.keys.heads import heads_of
from enricher.keys.lexicon import Lexicon
from enricher.learning.titles import are_in_titles
from enricher.name_types import NO_NAME
from enricher.subjects.encoders.openings import opening_of
from enricher.subjects.themes.terms import TOKENS_READ, Terms, terms_of
from enricher.text.documents import CleanText
from enricher.text.tokens import PLURAL, Pos

# The most documents that are kept, in all languages together. That is 150 for each of the most
# themes, and time grows with the square of it.
MOST_DOCUMENTS = 6000
# The most tokens in a key that may be part of a label.
_LONGEST_KEY = 3


class Mentions(NamedTuple):
    """The short keys that one document mentions. Each field has an item for each."""

    keys: Sequence[str]
    # Its score as a keyphrase, beside the document's best. It is 0 for a key that was not chosen.
    scores: Floats
    # Whether it stands in the title, or in the first words of a text that has none.
    is_in_title: Flags
    # Its `NameType`, or `NO_NAME`.
    name_types: Codes
    # Whether it holds a noun or a name, and a word that is not vague or general.
    is_telling: Flags
    # Whether it is used as a thing that can be counted: in the plural, or after "a".
    is_counted: Flags
    # The keys that it has in the plural, each with the way in which it writes that.
    plurals: Sequence[tuple[str, str]]


class Sampled(NamedTuple):
    """One document. `draw` is a hash of its text, and those with the highest are kept."""

    draw: bytes
    language: str
    size: int
    opening: str
    terms: Terms
    mentions: Mentions


class Sample:
    """An even sample of the documents that it is shown, which does not depend on their order."""

    def __init__(self) -> None:
        self._heap: list[Sampled] = []
        self._draws: set[bytes] = set()
        self.lexicons: dict[str, Lexicon] = {}

    def add(self, documents: Sequence[Sampled], lexicon: Lexicon) -> None:
        """Takes some documents in the lexicon's language."""
        self.lexicons[lexicon.grammar.language], heap = lexicon, self._heap
        for each in documents:
            if each.draw in self._draws or (len(heap) == MOST_DOCUMENTS and each < heap[0]):
                continue
            keys = list(map(intern, each.mentions.keys))
            heapq.heappush(heap, each._replace(mentions=each.mentions._replace(keys=keys)))
            self._draws.add(each.draw)
            if len(heap) > MOST_DOCUMENTS:
                self._draws.remove(heapq.heappop(heap).draw)

    def by_language(self) -> list[list[Sampled]]:
        """Returns each language's documents, the language that has the most first."""
        documents = sorted(self._heap)
        sizes = Counter(each.language for each in documents)
        return [
            [each for each in documents if each.language == language]
            for language, _ in sizes.most_common()
        ]


def theme_excerpts(ranking: Ranking, documents: Sequence[CleanText]) -> Iterator[Sampled]:
    """Yields what a sample would keep of each of a group's documents that has any terms."""
    group = ranking.phrases.group
    terms, mentions = terms_of(group), _GroupMentions(ranking)
    for number, document in enumerate(documents):
        if len((own := terms.documents(number, number + 1)).counts):
            text = "\n".join(document.passages).encode(errors="replace")
            kept = document.size, opening_of(document), own, mentions.of(number)
            yield Sampled(blake2b(text, digest_size=16).digest(), group.language, *kept)


class _GroupMentions:
    """The facts about all of a group's phrases, from which each document's are taken."""

    def __init__(self, ranking: Ranking) -> None:
        self._phrases = phrases = ranking.phrases
        group, tokens = phrases.group, phrases.group.tokens
        starts, ends = phrases.starts[phrases.shown], phrases.ends[phrases.shown]
        owners = phrases.documents[ranking.chosen]
        self._scores = np.zeros(len(phrases.keys), np.float32)
        scores = ranking.scores.clip(1e-9)
        self._scores[ranking.chosen] = scores / scores[owners.searchsorted(owners)]
        self._is_in_title = are_in_titles(phrases)
        self._name_types = np.minimum(tokens.name_type[starts], tokens.name_type[ends - 1])
        is_noun = (tokens.pos == Pos.NOUN) | (tokens.pos == Pos.PROPN)
        is_plain = ~(group.is_vague | group.is_general | group.is_joiner)
        self._is_telling = (count_within(is_noun, starts, ends) > 0) & (
            count_within(is_plain, starts, ends) > 0
        )
        is_plural = (tokens.pos == Pos.NOUN) & (tokens.morphology & PLURAL > 0)
        self._is_plural = count_within(is_plural, starts, ends) > 0
        self._is_counted = self._is_plural | _follow_indefinite(group, starts) & ~is_noun[ends]
        places = starts - group.document_bounds[phrases.documents]
        self._is_kept = (ends - starts <= _LONGEST_KEY) & (places < TOKENS_READ)
        self._lends_heads = self._is_in_title & (self._scores > 0) & (self._name_types == NO_NAME)
        self._lends_heads &= ends - starts > 1

    def of(self, document: int) -> Mentions:
        phrases, (start, end) = self._phrases, self._phrases.bounds[document : document + 2]
        kept = start + self._is_kept[start:end].nonzero()[0]
        rows = {phrases.keys[at]: at for at in kept.tolist()}
        # A title's keyphrase lends its facts to its heads, as a listing's does to "necklace".
        for at in (start + self._lends_heads[start:end].nonzero()[0]).tolist():
            for head in heads_of(phrases.keys[at], phrases.group.lexicon):
                rows.setdefault(head, at)
        kept = np.fromiter(rows.values(), np.intp)
        return Mentions(
            list(rows),
            self._scores[kept],
            self._is_in_title[kept],
            self._name_types[kept],
            self._is_telling[kept],
            self._is_counted[kept],
            [
                (key, " ".join(phrases.written(at).lower().split()[-key.count(" ") - 1 :]))
                for key, at in rows.items()
                if self._is_plural[at] and phrases.keys[at].endswith(key)
            ],
        )


def _follow_indefinite(group: DocumentGroup, tokens: Indices) -> Flags:
    """Whether each of these tokens comes straight after an indefinite article."""
    before = map(group.tokens.words.__getitem__, (tokens - 1).tolist())
    return np.fromiter(map(group.grammar.indefinite.__contains__, before), np.bool_, len(tokens))
