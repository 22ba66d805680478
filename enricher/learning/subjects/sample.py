"""What is kept of one language's documents, so that they can be read again without tagging."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress
from sys import intern

import numpy as np

from enricher.arrays import Flags, runs_of
from enricher.extraction.ranking import Ranking
from enricher.keys.heads import heads_of
from enricher.keys.lexicon import Lexicon
from enricher.learning.titles import are_in_titles
from enricher.name_types import NO_NAME, NameType
from enricher.subjects.reading.opening import Opening, only, opening_of
from enricher.text.tokens import Pos

# This many of a document's tokens are kept. With the next, it bounds learning's memory and time.
_TOKENS_OF_DOCUMENT = 1500
MOST_TOKENS = 3_000_000
# The most tokens in a key that may be a subject.
_LONGEST_KEY = 3
# The same for a keyphrase's head, and the share of the keyphrase's score that it gets. Set by hand.
_LONGEST_HEAD, _SHARE_OF_HEAD = 2, 0.5


class Sample:
    """The documents' first tokens, and counts of their short keys. Every count is of documents."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.language = lexicon, lexicon.grammar.language
        self.openings: list[Opening] = []
        self.token_count = self.document_count = 0
        self.mentions: Counter[str] = Counter()
        # The sum of the key's scores as a keyphrase.
        self.scores: defaultdict[str, float] = defaultdict(float)
        # Where the key is only the head of a title's keyphrase, as "necklace" often is.
        self.as_head: Counter[str] = Counter()
        # Where the key is a name of any kind, and where it is a person's.
        self.as_name: Counter[str] = Counter()
        self.as_person: Counter[str] = Counter()

    def add(self, ranking: Ranking, titled: Sequence[bool], is_wanted: Sequence[bool]) -> None:
        """Keeps those of a group's documents that are wanted."""
        phrases, wanted = ranking.phrases, np.array(is_wanted, np.bool_)
        opening = opening_of(phrases.group, titled, _TOKENS_OF_DOCUMENT)
        opening = only(opening, wanted[runs_of(opening.bounds)])
        bounds = np.append(0, opening.bounds[1:][wanted])
        self.openings.append(
            opening._replace(bounds=bounds, words=list(map(intern, opening.words)))
        )
        self.token_count += len(opening.words)
        self.document_count += len(bounds) - 1

        tokens, keys = phrases.group.tokens, phrases.keys
        starts, ends = phrases.starts[phrases.shown], phrases.ends[phrases.shown]
        is_kept = wanted[phrases.documents] & (ends - starts <= _LONGEST_KEY)
        is_kept &= starts - phrases.group.document_bounds[phrases.documents] < _TOKENS_OF_DOCUMENT
        self.mentions.update(compress(keys, is_kept.tolist()))
        name_types = tokens.name_type[ends - 1]
        is_name = (name_types != NO_NAME) | (tokens.pos[ends - 1] == Pos.PROPN)
        self.as_name.update(compress(keys, (is_kept & is_name).tolist()))
        self.as_person.update(compress(keys, (is_kept & (name_types == NameType.PERSON)).tolist()))
        self._add_scores(ranking, wanted, is_kept)

    def _add_scores(self, ranking: Ranking, is_wanted: Flags, is_counted: Flags) -> None:
        """Adds the keyphrases' scores. One in a title also lends a score to its heads."""
        phrases, documents = ranking.phrases, ranking.phrases.documents.tolist()
        is_person = (
            phrases.group.tokens.name_type[phrases.ends[phrases.shown] - 1] == NameType.PERSON
        )
        lends_heads = is_wanted[phrases.documents] & are_in_titles(phrases) & ~is_person
        counted = set(compress(zip(documents, phrases.keys, strict=True), is_counted.tolist()))
        best: dict[tuple[int, str], float] = {}
        for phrase, score in zip(ranking.chosen.tolist(), ranking.scores.tolist(), strict=True):
            document, key = documents[phrase], phrases.keys[phrase]
            scored = [(key, score)] if is_counted[phrase] else []
            if lends_heads[phrase] and " " in key:
                heads = (
                    head for head in heads_of(key, self.lexicon) if head.count(" ") < _LONGEST_HEAD
                )
                scored += [(head, _SHARE_OF_HEAD * score) for head in heads]
            for each, its_score in scored:
                best[document, each] = max(its_score, best.get((document, each), 0))
        for (document, key), score in best.items():
            self.scores[key] += score
            if (document, key) not in counted:
                self.mentions[key] += 1
                self.as_head[key] += 1
