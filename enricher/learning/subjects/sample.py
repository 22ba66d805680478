"""What is kept of one language's documents, so that they can be read again without tagging."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from sys import intern
from typing import NamedTuple

import numpy as np

from enricher.arrays import Flags, runs_of
from enricher.extraction.ranking import Ranking
from enricher.keys.heads import heads_of
from enricher.keys.lexicon import Lexicon
from enricher.learning.titles import are_in_titles
from enricher.name_types import NO_NAME, NameType
from enricher.subjects.reading.opening import Opening, only, opening_of
from enricher.text.documents import CleanText
from enricher.text.tokens import Pos

# This many of a document's tokens are kept. With the next, it bounds learning's memory and time.
_TOKENS_OF_DOCUMENT = 1500
MOST_TOKENS = 3_000_000
# The most tokens in a key that may be a subject.
_LONGEST_KEY = 3
# The same for a keyphrase's head, and the share of the keyphrase's score that it gets. Set by hand.
_LONGEST_HEAD, _SHARE_OF_HEAD = 2, 0.5


class Excerpt(NamedTuple):
    """One group's share of a `Sample`. A list of keys has each once for each of its documents."""

    opening: Opening
    tags: Sequence[Sequence[str]]
    mentions: Sequence[str]
    scores: Sequence[tuple[str, float]]
    as_head: Sequence[str]
    as_name: Sequence[str]
    as_person: Sequence[str]


class Sample:
    """The documents' first tokens, and counts of their short keys. Every count is of documents."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.language = lexicon, lexicon.grammar.language
        self.openings: list[Opening] = []
        # The tags that people gave each document.
        self.tags: list[Sequence[str]] = []
        self.token_count = self.document_count = 0
        self.mentions: Counter[str] = Counter()
        # The sum of the key's scores as a keyphrase.
        self.scores: defaultdict[str, float] = defaultdict(float)
        # Where the key is only the head of a title's keyphrase, as "necklace" often is.
        self.as_head: Counter[str] = Counter()
        # Where the key is a name of any kind, and where it is a person's.
        self.as_name: Counter[str] = Counter()
        self.as_person: Counter[str] = Counter()

    def add(self, excerpt: Excerpt) -> None:
        opening = excerpt.opening
        self.openings.append(opening._replace(words=list(map(intern, opening.words))))
        self.tags += excerpt.tags
        self.token_count += len(opening.words)
        self.document_count += len(excerpt.tags)
        self.mentions.update(excerpt.mentions)
        self.mentions.update(excerpt.as_head)
        self.as_head.update(excerpt.as_head)
        self.as_name.update(excerpt.as_name)
        self.as_person.update(excerpt.as_person)
        for key, score in excerpt.scores:
            self.scores[key] += score


def excerpt_of(
    ranking: Ranking,
    documents: Sequence[CleanText],
    tags: Sequence[Sequence[str]],
    is_wanted: Sequence[bool],
) -> Excerpt:
    """Returns what is kept of those of a group's documents that are wanted."""
    phrases, wanted = ranking.phrases, np.array(is_wanted, np.bool_)
    opening = opening_of(phrases.group, [each.titled for each in documents], _TOKENS_OF_DOCUMENT)
    opening = only(opening, wanted[runs_of(opening.bounds)])
    opening = opening._replace(bounds=np.append(0, opening.bounds[1:][wanted]))

    tokens, keys = phrases.group.tokens, phrases.keys
    starts, ends = phrases.starts[phrases.shown], phrases.ends[phrases.shown]
    is_kept = wanted[phrases.documents] & (ends - starts <= _LONGEST_KEY)
    is_kept &= starts - phrases.group.document_bounds[phrases.documents] < _TOKENS_OF_DOCUMENT
    is_name = (tokens.name_type[ends - 1] != NO_NAME) | (tokens.pos[ends - 1] == Pos.PROPN)
    is_person = tokens.name_type[ends - 1] == NameType.PERSON
    lends_heads = wanted[phrases.documents] & are_in_titles(phrases) & ~is_person
    scores = _best_scores(ranking, is_kept, lends_heads)
    counted = set(compress(zip(phrases.documents.tolist(), keys, strict=True), is_kept.tolist()))
    return Excerpt(
        opening,
        list(compress(tags, is_wanted)),
        mentions=list(compress(keys, is_kept.tolist())),
        scores=[(key, score) for (_, key), score in scores.items()],
        as_head=[key for document, key in scores if (document, key) not in counted],
        as_name=list(compress(keys, (is_kept & is_name).tolist())),
        as_person=list(compress(keys, (is_kept & is_person).tolist())),
    )


def _best_scores(
    ranking: Ranking, is_counted: Flags, lends_heads: Flags
) -> dict[tuple[int, str], float]:
    """Returns the score of each keyphrase that is counted, and of heads, by document and key."""
    phrases, documents = ranking.phrases, ranking.phrases.documents.tolist()
    best: dict[tuple[int, str], float] = {}
    is_read = (is_counted | lends_heads)[ranking.chosen]
    chosen, scores = ranking.chosen[is_read].tolist(), ranking.scores[is_read].tolist()
    for phrase, score in zip(chosen, scores, strict=True):
        document, key = documents[phrase], phrases.keys[phrase]
        scored = [(key, score)] if is_counted[phrase] else []
        if lends_heads[phrase] and " " in key:
            heads = heads_of(key, phrases.group.lexicon)
            short = (head for head in heads if head.count(" ") < _LONGEST_HEAD)
            scored += [(head, _SHARE_OF_HEAD * score) for head in short]
        for each, its_score in scored:
            best[document, each] = max(its_score, best.get((document, each), 0))
    return best
