"""What a scorer knows about each phrase of a pool. No feature names a word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enricher.extraction.lexicon.lexicon import TRAITS
from enricher.extraction.scoring.pool import PART, WHOLE, WIDER, Pool
from enricher.text.tokens import Floats, Indices, Pos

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
FEATURES = (
    *_LOGGED,
    *_PLAIN,
    *_OF_OCCURRENCES,
    *(f"{which}_word_{name}" for which in ("first", "last", "mean") for name in _OF_WORDS),
    "rarest_word_count", "commonest_word_count",
)  # fmt: skip


class FeaturedPhrases(NamedTuple):
    """A document, ready for any scorer: a row for each phrase, a column for each of `FEATURES`."""

    pool: Pool
    features: Floats


def with_features(pool: Pool) -> FeaturedPhrases:
    tokens, ranked, owners, starts = pool.tokens, pool.ranked, pool.owners, pool.starts
    size, length = len(pool.keys), len(tokens.words)
    # A short first passage is the title. Without one, the first few words must serve.
    first_break = tokens.words.index("\n")
    title = first_break if first_break <= _LONGEST_TITLE else _LONGEST_TITLE // 2
    try:
        sentence = tokens.words.index(".", title + 1, _OPENING)
    except ValueError:
        sentence = _OPENING
    alone = pool.origins == WHOLE

    counts = pool.counts
    order = np.lexsort((starts, owners))
    groups = counts.cumsum() - counts
    first, last = starts[order[groups]], starts[order[groups + counts - 1]]
    first_alone = np.minimum.reduceat(np.where(alone, starts, length)[order], groups)
    scores = ranked.scores * len(ranked.scores)
    topic_counts = np.bincount(ranked.topics[ranked.candidates.owners])[pool.topics]
    topic_first = np.full(len(scores), length)
    np.minimum.at(topic_first, pool.topics, first)
    longer = _count_of_longer(pool, counts)
    pairs = np.sort(owners * size + pool.sources)
    sources = np.bincount(pairs[1:][pairs[1:] != pairs[:-1]] // size, minlength=size)
    sources[0] += 1
    tied, defined = counts.copy(), np.zeros((2, size))
    for acronym, long_form in pool.acronyms.items():
        tied[acronym] = tied[long_form] = counts[acronym] + counts[long_form]
        defined[0, long_form] = defined[1, acronym] = 1

    shown_starts = starts[pool.shown]
    sizes = pool.ends[pool.shown] - shown_starts
    by_word, word_counts = _of_words(pool, shown_starts, sizes, title)
    logged = [
        scores[pool.topics] * 10,
        _places(scores.round(8))[pool.topics],
        np.bincount(ranked.topics)[pool.topics],
        topic_counts,
        counts,
        np.bincount(owners, alone),
        np.bincount(owners, starts < _OPENING),
        tied,
        _places(counts),
        longer,
        sources,
        first,
        first_alone,
        sizes,
        *np.array([[length], [len(ranked.topics)], [counts.max()]]).repeat(size, axis=1),
    ]
    plain = [
        first == topic_first[pool.topics],
        np.minimum(counts / topic_counts, 2),
        np.minimum(longer / counts, 1),
        np.minimum(counts / np.exp(word_counts[0]), 1),
        first / length,
        last / length,
        first < title,
        first < sentence,
        first_alone < title,
        sizes == 1,
        sizes == 2,
        counts > 1,
        *defined,
    ]
    own = np.array([alone, pool.origins == PART, pool.origins == WIDER,
                    np.log(scores)[ranked.topics[pool.sources]], starts / length])  # fmt: skip
    # A line break ends every document, so it is what precedes the first token too.
    around = [*_BY_POS.take(tokens.pos.take([starts - 1, pool.ends]), axis=0), own.T]
    sums = np.add.reduceat(np.concatenate(around, axis=1, dtype=np.float32)[order], groups)
    columns = [np.log1p(logged).T, np.array(plain).T, sums / counts[:, None], *by_word]
    features = np.concatenate([*columns, word_counts.T], axis=1, dtype=np.float32)
    return FeaturedPhrases(pool, features)


def _places(values: NDArray[np.generic]) -> Indices:
    """How many values are greater than each."""
    return len(values) - np.sort(values).searchsorted(values, "right")


def _count_of_longer(pool: Pool, counts: Indices) -> Indices:
    """The count of the most frequent phrase that is a longer form of each."""
    longer = np.zeros(len(counts), np.intp)
    for edge, other in ((pool.starts, -pool.ends), (pool.ends, pool.starts)):
        # Among occurrences that share an edge, each follows the next longer one.
        order = np.lexsort((other, edge))
        edges, owners = edge[order], pool.owners[order]
        np.maximum.at(longer, owners[1:], counts[owners[:-1]] * (edges[1:] == edges[:-1]))
    return longer


def _of_words(
    pool: Pool, starts: Indices, sizes: Indices, title: int
) -> tuple[list[Floats], Floats]:
    """`_OF_WORDS` for the first, last and mean word; then the least and greatest log count."""
    written, lexicon = pool.tokens.words, pool.lexicon
    seen: dict[str, int] = {}
    firsts = np.fromiter(
        map(seen.setdefault, map(lexicon.stems.__getitem__, written), range(len(written))), np.intp
    )
    bounds = sizes.cumsum() - sizes
    at = np.arange(sizes.sum()) + (starts - bounds).repeat(sizes)
    traits = b"".join([lexicon.traits[written[each]] for each in at.tolist()])
    first = firsts[at]
    counts = np.log(np.bincount(firsts)[first])
    in_opening = np.bincount(firsts[:_OPENING], minlength=len(firsts))[first]
    table = np.concatenate(
        [
            np.frombuffer(traits, np.uint8).reshape(len(at), -1),
            _BY_LETTER[np.frombuffer(pool.classes.encode(), np.uint8)[at]],
            np.array([counts, np.log1p(first), first < title, np.log1p(in_opening)]).T,
        ],
        axis=1,
        dtype=np.float32,
    )
    means = np.add.reduceat(table, bounds)
    means /= sizes[:, None]
    extremes = np.array([np.minimum.reduceat(counts, bounds), np.maximum.reduceat(counts, bounds)])
    return [table[bounds], table[bounds + sizes - 1], means], extremes
