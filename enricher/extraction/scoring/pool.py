"""The phrases that a scorer chooses from: the candidates, their parts, and wider phrases.

Only whole candidates make the topics and the graph. Every other phrase belongs to the topic of the
candidate that it comes from.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from enricher.extraction.candidates.spans import MAX_CANDIDATES, MAX_TOKENS, Bounds, Span, is_vague
from enricher.extraction.lexicon.keys import key_of
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.extraction.scoring.acronyms import find_acronyms
from enricher.extraction.topicrank.algorithm import RankedTopics
from enricher.options import MAX_KEY
from enricher.text.tokens import Tokens

# A text with no more candidates than this lists them all, so there is nothing to choose.
FEW = 10
# Occurrences beyond these yield no parts, which bounds the work on a book.
MAX_DIVIDED = 20_000
_NAME = "PCS"

WHOLE, PART, WIDER = range(3)


@dataclass(frozen=True, slots=True)
class Pool:
    """The candidates come first, with their own numbers.

    `keys`, `shown` and `topics` have an entry per phrase, and the other arrays one per
    occurrence. `sources` gives the candidate that an occurrence comes from, and `origins` whether
    it is that candidate `WHOLE`, a `PART` of it, or `WIDER`. `acronyms` maps each to its long form.
    """

    tokens: Tokens
    classes: str
    ranked: RankedTopics
    keys: list[str]
    shown: NDArray[np.intp]
    topics: NDArray[np.intp]
    acronyms: dict[int, int]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    owners: NDArray[np.intp]
    sources: NDArray[np.intp]
    origins: NDArray[np.intp]

    def bounds(self, phrase: int) -> Bounds:
        at = self.shown[phrase]
        return int(self.starts[at]), int(self.ends[at])

    def phrase(self, phrase: int) -> str:
        """As the text wrote it."""
        return self.tokens.written(*self.bounds(phrase))


def pool_of(
    tokens: Tokens,
    lexicon: Lexicon,
    classes: str,
    ranked: RankedTopics,
    allows: Callable[[Span], bool] | None = None,
) -> Pool:
    """`allows` is the user's vocabulary's say over each further phrase."""
    candidates = ranked.candidates
    whole = np.array([candidates.starts, candidates.ends, candidates.owners, candidates.owners])
    index = dict(zip(candidates.keys, range(len(candidates.keys)), strict=True))
    found = []
    if len(index) > FEW:
        aliases = lexicon.grammar.aliases
        for start, end, source, origin in _further(tokens, lexicon, classes, *whole[:3].tolist()):
            if not is_vague(tokens, lexicon, classes, start, end):
                key = key_of(tokens, start, end, lexicon)
                key = aliases.get(key, key)
                is_new = key != candidates.keys[source] and len(key) <= MAX_KEY
                if is_new and (not allows or allows(Span(start, end, key))):
                    found.append((start, end, key, source, origin))
    shown = list(candidates.shown)
    rows: list[tuple[int, ...]] = []
    admitted = _admitted([each[2] for each in found if each[2] not in index])
    for start, end, key, source, origin in found:
        if key not in index:
            if key not in admitted:
                continue
            index[key] = len(index)
            shown.append(whole.shape[1] + len(rows))
        rows.append((start, end, index[key], source, origin))
    table = np.full((5, whole.shape[1] + len(rows)), WHOLE)
    table[:4, : whole.shape[1]] = whole
    table[:, whole.shape[1] :] = np.array(rows, np.intp).reshape(-1, 5).T
    topics = ranked.topics[table[3, shown]]
    acronyms = find_acronyms(tokens.words, table[:3])
    return Pool(tokens, classes, ranked, list(index), np.array(shown), topics, acronyms, *table)


def _admitted(keys: list[str]) -> set[str]:
    """As many further keys as there may be candidates: the most frequent, then the earliest."""
    if len(keys) <= MAX_CANDIDATES:
        return set(keys)
    return {key for key, _ in Counter(keys).most_common(MAX_CANDIDATES)}


def _further(
    tokens: Tokens,
    lexicon: Lexicon,
    classes: str,
    starts: list[int],
    ends: list[int],
    owners: list[int],
) -> Iterator[tuple[int, int, int, int]]:
    """Each further occurrence's start, end, source and origin."""
    grammar = lexicon.grammar
    seen = set(zip(starts, ends, strict=True))
    for start, end, owner in zip(starts[:MAX_DIVIDED], ends, owners, strict=False):
        if 1 < end - start <= MAX_TOKENS:
            for first, last in _parts(grammar.part, classes[start:end]):
                if (bounds := (start + first, start + last)) not in seen:
                    seen.add(bounds)
                    yield *bounds, owner, PART
    text = classes[: ends[:MAX_DIVIDED][-1] + MAX_TOKENS]
    wider = [match.span() for pattern in grammar.wider for match in pattern.finditer(text)]
    spelled: dict[str, list[Bounds]] = {}
    for start, end in (match.span() for each in grammar.recurring for match in each.finditer(text)):
        spelled.setdefault(tokens.written(start, end).lower(), []).append((start, end))
    wider += [bounds for places in spelled.values() if len(places) > 1 for bounds in places]
    for start, end in wider:
        at = bisect_left(starts, end) - 1
        if at >= 0 and ends[at] > start and end - start <= MAX_TOKENS and (start, end) not in seen:
            seen.add((start, end))
            yield start, end, owners[at], WIDER


@lru_cache(maxsize=5000)
def _parts(part: re.Pattern[str], classes: str) -> tuple[Bounds, ...]:
    """The stretches of a candidate that are phrases too, and that cut no name in two."""
    size = len(classes)
    inside_names = {
        at for at in range(1, size) if classes[at - 1] in _NAME and classes[at] in _NAME
    }
    cuts = [at for at in range(size + 1) if at not in inside_names]
    return tuple(
        (start, end)
        for start in cuts
        for end in cuts
        if 0 < end - start < size and part.fullmatch(classes, start, end)
    )
