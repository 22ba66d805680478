"""The phrases that a scorer chooses from: the candidates, their parts, and wider phrases.

Only whole candidates make the topics and the graph. Every other phrase belongs to the topic of the
candidate that it comes from.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from enricher.extraction.candidates.spans import (
    MAX_CANDIDATES,
    MAX_TOKENS,
    Bounds,
    Candidates,
    Phrases,
    Span,
    is_vague,
)
from enricher.extraction.candidates.vocabulary import VocabularyMatches
from enricher.extraction.lexicon.grammar import Grammar
from enricher.extraction.lexicon.keys import key_of
from enricher.extraction.lexicon.lexicon import Lexicon
from enricher.extraction.topicrank.algorithm import RankedTopics
from enricher.options import MAX_KEY
from enricher.text.tokens import Indices

# A text with no more candidates than this lists them all, so there is nothing to choose.
FEW = 10
# Occurrences beyond these yield no parts, which bounds the work on a book.
MAX_DIVIDED = 20_000
_NAME = "PCS"

_ACRONYM = re.compile(r"[A-Z][A-Za-z\d&-]{0,7}[A-Z\d]s?")


WHOLE, PART, WIDER = range(3)


@dataclass(frozen=True, slots=True)
class Pool(Phrases):
    """The phrases that a scorer rates. The candidates come first, with their own numbers.

    `topics` is by phrase. `sources` gives the candidate that an occurrence comes from, and
    `origins` whether it is that candidate `WHOLE`, a `PART` of it, or `WIDER`. `acronyms` maps
    each to its long form.
    """

    sources: Indices
    origins: Indices
    topics: Indices
    acronyms: dict[int, int]
    classes: str
    ranked: RankedTopics
    matches: VocabularyMatches
    lexicon: Lexicon


def pool_of(
    ranked: RankedTopics, matches: VocabularyMatches, lexicon: Lexicon, classes: str
) -> Pool:
    """Adds to the candidates those parts and wider phrases that the vocabulary allows."""
    candidates, tokens, allows = ranked.candidates, ranked.candidates.tokens, matches.allows
    whole = np.array([candidates.starts, candidates.ends, candidates.owners, candidates.owners])
    index = dict(zip(candidates.keys, range(len(candidates.keys)), strict=True))
    found = []
    if len(index) > FEW:
        aliases = lexicon.grammar.aliases
        for start, end, source, origin in _further(candidates, lexicon.grammar, classes):
            if not is_vague(tokens, lexicon, classes, start, end):
                key = key_of(tokens, start, end, lexicon)
                key = aliases.get(key, key)
                is_new = key != candidates.keys[source] and len(key) <= MAX_KEY
                if is_new and (not allows or allows(Span(start, end, key))):
                    found.append((start, end, key, source, origin))
    shown = candidates.shown.tolist()
    rows: list[tuple[int, ...]] = []
    # As many further keys as there may be candidates: the most frequent, then the earliest.
    further = Counter([each[2] for each in found if each[2] not in index])
    admitted = dict(further.most_common(MAX_CANDIDATES))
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
    starts, ends, owners, sources, origins = table
    topics = ranked.topics[sources[shown]]
    acronyms = _acronyms(tokens.words, table[:3])
    return Pool(
        tokens,
        list(index),
        np.array(shown),
        starts,
        ends,
        owners,
        sources,
        origins,
        topics,
        acronyms,
        classes,
        ranked,
        matches,
        lexicon,
    )


def _further(
    candidates: Candidates, grammar: Grammar, classes: str
) -> Iterator[tuple[int, int, int, int]]:
    """Yields each further occurrence's start, end, source and origin."""
    tokens, owners = candidates.tokens, candidates.owners.tolist()
    starts, ends = candidates.starts.tolist(), candidates.ends.tolist()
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


def _acronyms(words: Sequence[str], occurrences: Indices) -> dict[int, int]:
    """Ties acronyms to long forms, as in "support vector machine (SVM)".

    `occurrences` has three rows: starts, ends and phrases.
    """
    if "(" not in words:
        return {}
    ending: dict[int, list[tuple[int, int]]] = {}
    bracketed = []
    for start, end, phrase in zip(*occurrences.tolist(), strict=True):
        if words[end] == "(":
            ending.setdefault(end, []).append((start, phrase))
        elif words[end] == ")" and end - start == 1 and words[start - 1] == "(":
            bracketed.append((start, phrase))
    found: dict[int, int] = {}
    for at, acronym in bracketed:
        if _ACRONYM.fullmatch(words[at]):
            for start, phrase in sorted(ending.get(at - 1, ()), reverse=True):
                if phrase != acronym and _abbreviates(words[at], " ".join(words[start : at - 1])):
                    found.setdefault(acronym, phrase)
    return found


def _abbreviates(acronym: str, phrase: str) -> bool:
    """Whether the phrase begins with the acronym's first letter, and has the rest in order."""
    initials, rest = acronym.removesuffix("s").lower(), iter(phrase.lower())
    return initials[0] == phrase[0].lower() and all(letter in rest for letter in initials)
