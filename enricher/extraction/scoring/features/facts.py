"""What several features need to know of a pool, worked out once."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enricher.arrays import Floats, Indices, bounds_of, runs_of
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.scoring.features.phrase_vectors import PhraseVectors
from enricher.extraction.scoring.pool import WHOLE, Pool
from enricher.extraction.stress import TITLE_TOKENS
from enricher.extraction.sums import summing_matrix
from enricher.text.tokens import Tokens

# The opening of a text, in tokens: about an abstract, or a news story's lead.
OPENING = 250


class PoolFacts:
    """Arrays about a pool. A *place* is a token's distance from the start of its document.

    A line break, tagged SPACE, ends each passage. After a document's own passages come any that the
    vocabulary brought back from its boilerplate: see `keys/vocabulary/restoring.py`.
    """

    def __init__(self, pool: Pool) -> None:
        self.pool, self.phrases, self.group = pool, pool.phrases, pool.phrases.group
        phrases, group, ranked = self.phrases, self.group, pool.ranked
        tokens, documents = group.tokens, phrases.documents
        titles, first_sentences = np.array(
            [_title_and_sentence(tokens, *bounds) for bounds in pairwise(tokens.document_bounds)]
        ).T

        # For each token:
        self.token_places = np.arange(len(tokens.words)) - group.document_bounds[group.documents]
        self.token_in_title = self.token_places < titles[group.documents]
        self.token_in_opening = self.token_places < OPENING

        # For each topic, its document, and its score where that document's mean score is 1:
        self.topic_documents = runs_of(ranked.bounds)
        self.topic_scores = ranked.scores * np.diff(ranked.bounds)[self.topic_documents]

        # For each occurrence, its place, and whether it is a whole candidate:
        self.places = self.token_places[phrases.starts]
        self.is_alone = pool.origins == WHOLE

        # For each phrase, how often it occurs, and how often the candidates of its topic do:
        self.counts = phrases.counts
        self.topic_counts = np.bincount(ranked.topics[ranked.candidates.phrase_of])[pool.topics]
        self.counts_of_longer = _counts_of_longer(phrases)
        # the length of its document, and the places at which its title and first sentence end:
        self.lengths = np.diff(group.document_bounds)[documents]
        self.title_ends, self.sentence_ends = titles[documents], first_sentences[documents]
        # its first and last place, and its first as a whole candidate, or else the document's end:
        order, bounds = np.lexsort((self.places, phrases.phrase_of)), bounds_of(self.counts)
        self.firsts, self.lasts = (
            self.places[order[bounds[:-1]]],
            self.places[order[bounds[1:] - 1]],
        )
        places_alone = np.where(self.is_alone, self.places, self.lengths[phrases.phrase_of])
        self.firsts_alone = np.minimum.reduceat(places_alone[order], bounds[:-1])
        # and how many words it has.
        self.sizes = np.diff(phrases.words[1])

        # For each word of each phrase in turn: its token, its class, the first token that has its
        # stem, and the logarithm of that stem's count.
        self.words, self.word_bounds = phrases.words
        self.word_classes = np.frombuffer(pool.classes.encode(), np.uint8)[self.words]
        self.word_stems = group.stems[self.words]
        self.word_counts = np.log(np.bincount(group.stems)[self.word_stems], dtype=np.float32)

        self.vectors = PhraseVectors(phrases, self.token_in_opening, self.token_in_title)
        shares = (1 / self.counts).astype(np.float32).repeat(self.counts)
        self._averaging = summing_matrix(order, bounds, len(order), shares)

    def mean_of_occurrences(self, values: NDArray[Any]) -> Floats:
        """Returns each phrase's mean of a value, or a row of values, that each occurrence has."""
        means: Floats = self._averaging @ values.astype(np.float32, copy=False)
        return means

    def least_of_words(self, values: NDArray[Any]) -> NDArray[Any]:
        """Returns each phrase's least of a value that each of `words` has."""
        return np.minimum.reduceat(values, self.word_bounds[:-1])


def _title_and_sentence(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """Returns the places at which a document's title ends, and the sentence after it."""
    # A short first passage is the title. Without one, the first few words must serve.
    title = tokens.words.index("\n", start) - start
    title = title if title <= TITLE_TOKENS else TITLE_TOKENS // 2
    try:
        return title, tokens.words.index(".", start + title + 1, min(start + OPENING, end)) - start
    except ValueError:
        return title, OPENING


def _counts_of_longer(phrases: Phrases) -> Indices:
    """Returns the count of the most frequent phrase that is a longer form of each."""
    longer = np.zeros(len(phrases.keys), np.intp)
    for edge, other_edge in ((phrases.starts, -phrases.ends), (phrases.ends, phrases.starts)):
        # Among occurrences that share an edge, each follows the next longer one.
        order = np.lexsort((other_edge, edge))
        edges, ordered = edge[order], phrases.phrase_of[order]
        np.maximum.at(longer, ordered[1:], phrases.counts[ordered[:-1]] * (edges[1:] == edges[:-1]))
    return longer
