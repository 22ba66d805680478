"""What a scorer knows about each phrase of a pool."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from enricher.arrays import Flags, Floats, Indices, bounds_of, greater_in_run, runs_of
from enricher.extraction.candidates.phrases import Phrases
from enricher.extraction.scoring.meanings import MEANINGS, meanings
from enricher.extraction.scoring.pool import PART, WHOLE, WIDER, Pool
from enricher.extraction.sums import summing_matrix
from enricher.keys.lexicon import TRAITS
from enricher.text.tokens import NameType, Pos, Tokens

# The opening of a text, in tokens: about an abstract, or a news story's lead.
_OPENING = 250
_LONGEST_TITLE = 25

_CLASSES = {"adjective": "A", "name": "PCS", "participle": "E", "gerund": "G", "link": "lod&"}
_BY_LETTER = np.array(
    [[chr(code) in classes for classes in _CLASSES.values()] for code in range(128)], np.float32
)
_NEIGHBOURS = {
    "determiner": (Pos.DET, Pos.PRON),
    "preposition": (Pos.ADP,),
    "verb": (Pos.VERB,),
    "auxiliary": (Pos.AUX,),
    "conjunction": (Pos.CCONJ,),
    "punctuation": (Pos.PUNCT,),
    "break": (Pos.SPACE,),
    "number": (Pos.NUM, Pos.SYM),
    "noun": (Pos.NOUN, Pos.PROPN),
    "adjective": (Pos.ADJ,),
}
_BY_POS = np.array([[pos in tags for tags in _NEIGHBOURS.values()] for pos in Pos], np.float32)
_BY_NAME = np.eye(len(NameType) + 1, dtype=np.float32)[:, 1:].repeat(2, axis=0)[1:]

_OF_OCCURRENCES = (
    *(f"after_{name}" for name in _NEIGHBOURS),
    *(f"before_{name}" for name in _NEIGHBOURS),
    "whole", "part", "wider", "source_score", "place",
)  # fmt: skip
_OF_WORDS = (*TRAITS, *_CLASSES, "count", "first", "in_title", "in_opening")
_LOGGED = (
    "topic_score", "topic_rank", "topic_size", "topic_count", "count", "count_alone",
    "count_in_opening", "count_with_acronym", "count_rank", "count_of_longer", "sources", "first",
    "first_alone", "words", "length", "candidates", "top_count",
)  # fmt: skip
_PLAIN = (
    "first_in_topic", "share_of_topic", "share_of_longer", "cohesion", "relative_first",
    "relative_last", "in_title", "in_first_sentence", "alone_in_title", "one_word", "two_words",
    "repeated", "has_acronym", "is_acronym",
)  # fmt: skip
# What scorers of format 1 weigh.
FIRST_FEATURES = (
    *_LOGGED,
    *_PLAIN,
    *_OF_OCCURRENCES,
    *(f"{which}_word_{name}" for which in ("first", "last", "mean") for name in _OF_WORDS),
    "rarest_word_count", "commonest_word_count",
)  # fmt: skip
_OF_NAMES = tuple(f"names_{each.name.lower()}" for each in NameType)
FEATURES = (*FIRST_FEATURES, "least_word_commonness", *_OF_NAMES, *MEANINGS)


class FeaturedPhrases(NamedTuple):
    """A batch, ready for any scorer: a row for each phrase, a column for each of `FEATURES`."""

    pool: Pool
    features: Floats


def with_features(pool: Pool) -> FeaturedPhrases:
    phrases, ranked, batch = pool.phrases, pool.ranked, pool.phrases.batch
    owners, counts, documents = phrases.owners, phrases.counts, phrases.documents
    size, tokens = len(counts), batch.tokens
    places = np.arange(len(tokens.words)) - batch.bounds[batch.documents]
    titles, sentences = np.array(
        [_title_and_sentence(tokens, *own) for own in pairwise(tokens.bounds)]
    ).T
    length, title = np.diff(batch.bounds)[documents], titles[documents]
    starts, alone = places[phrases.starts], pool.origins == WHOLE

    order, groups = np.lexsort((starts, owners)), bounds_of(counts)
    first, last = starts[order[groups[:-1]]], starts[order[groups[1:] - 1]]
    first_alone = np.minimum.reduceat(np.where(alone, starts, length[owners])[order], groups[:-1])
    of_topics = runs_of(ranked.bounds)
    scores = ranked.scores * np.diff(ranked.bounds)[of_topics]
    topic_counts = np.bincount(ranked.topics[ranked.candidates.owners])[pool.topics]
    topic_first, top_count = np.full(len(scores), len(places)), np.zeros(len(batch), np.intp)
    np.minimum.at(topic_first, pool.topics, first)
    np.maximum.at(top_count, documents, counts)
    longer = _count_of_longer(phrases)
    pairs = np.sort(owners * size + pool.sources)
    sources = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // size)
    tied, defined = counts.copy(), np.zeros((2, size))
    for acronym, long_form in pool.acronyms.items():
        tied[acronym] = tied[long_form] = counts[acronym] + counts[long_form]
        defined[0, long_form] = defined[1, acronym] = 1

    sizes = np.diff(phrases.words[1])
    in_title, in_opening = places < titles[batch.documents], places < _OPENING
    by_word, extremes = _of_words(pool, places, in_title)
    logged = [
        scores[pool.topics] * 10,
        greater_in_run(np.rint(scores * 1e8).astype(np.intp), of_topics)[pool.topics],
        np.bincount(ranked.topics)[pool.topics],
        topic_counts,
        counts,
        np.bincount(owners, alone),
        np.bincount(owners, starts < _OPENING),
        tied,
        greater_in_run(counts, documents),
        longer,
        sources,
        first,
        first_alone,
        sizes,
        length,
        np.diff(ranked.candidates.bounds)[documents],
        top_count[documents],
    ]
    plain = [
        first == topic_first[pool.topics],
        np.minimum(counts / topic_counts, 2),
        np.minimum(longer / counts, 1),
        np.minimum(counts / np.exp(extremes[0]), 1),
        first / length,
        last / length,
        first < title,
        first < sentences[documents],
        first_alone < title,
        sizes == 1,
        sizes == 2,
        counts > 1,
        *defined,
    ]
    own = [alone, pool.origins == PART, pool.origins == WIDER,
           np.log(scores)[pool.topics[pool.sources]], starts / length[owners]]  # fmt: skip
    means = summing_matrix(
        order, groups, len(order), (1 / counts).astype(np.float32).repeat(counts)
    )
    # A line break ends every document, so it is what precedes a first token too.
    around = _BY_POS.take(tokens.pos.take([phrases.starts - 1, phrases.ends]), axis=0)
    columns = [
        np.log1p(np.array(logged, np.float32)).T,
        np.array(plain, np.float32).T,
        means @ np.concatenate([*around, np.array(own, np.float32).T], axis=1),
        *by_word,
        extremes.T,
        means @ _BY_NAME[tokens.names[phrases.ends - 1]],
        meanings(phrases, in_opening, in_title),
    ]
    return FeaturedPhrases(pool, np.concatenate(columns, axis=1))


def _title_and_sentence(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """The lengths of a document's title, and of that with the sentence after it."""
    # A short first passage is the title. Without one, the first few words must serve.
    title = tokens.words.index("\n", start) - start
    title = title if title <= _LONGEST_TITLE else _LONGEST_TITLE // 2
    try:
        return title, tokens.words.index(".", start + title + 1, min(start + _OPENING, end)) - start
    except ValueError:
        return title, _OPENING


def _count_of_longer(pool: Phrases) -> Indices:
    """The count of the most frequent phrase that is a longer form of each."""
    counts, longer = pool.counts, np.zeros(len(pool.keys), np.intp)
    for edge, other in ((pool.starts, -pool.ends), (pool.ends, pool.starts)):
        # Among occurrences that share an edge, each follows the next longer one.
        order = np.lexsort((other, edge))
        edges, owners = edge[order], pool.owners[order]
        np.maximum.at(longer, owners[1:], counts[owners[:-1]] * (edges[1:] == edges[:-1]))
    return longer


def _of_words(pool: Pool, places: Indices, in_title: Flags) -> tuple[list[Floats], Floats]:
    """`_OF_WORDS` for the first, last and mean word; then the least and greatest of some."""
    batch, (at, bounds) = pool.phrases.batch, pool.phrases.words
    first, traits = batch.stems[at], batch.entries["traits"][at]
    counts = np.log(np.bincount(batch.stems)[first], dtype=np.float32)
    in_opening = np.bincount(batch.stems[places < _OPENING], minlength=len(places))[first]
    table = np.concatenate(
        [
            traits,
            _BY_LETTER[np.frombuffer(pool.classes.encode(), np.uint8)[at]],
            np.array([counts, np.log1p(places[first]), in_title[first], np.log1p(in_opening)]).T,
        ],
        axis=1,
        dtype=np.float32,
    )
    sizes, starts = np.diff(bounds), bounds[:-1]
    shares = (1 / sizes).astype(np.float32).repeat(sizes)
    extremes = [
        np.minimum.reduceat(counts, starts),
        np.maximum.reduceat(counts, starts),
        np.minimum.reduceat(traits[:, TRAITS.index("commonness")], starts),
    ]
    means = summing_matrix(np.arange(len(at)), bounds, len(at), shares) @ table
    return [table[starts], table[bounds[1:] - 1], means], np.array(extremes, np.float32)
