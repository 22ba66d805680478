"""The pool: the phrases that a scorer chooses from. It holds candidates, parts and wider phrases.

Only whole candidates make the topics and the graph. Every other phrase belongs to the topic of its
*source*, the candidate that it comes from.
"""

import re
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from enricher.arrays import Flags, Indices, ranges, runs_of
from enricher.extraction.candidates.matching import ClassRuns
from enricher.extraction.candidates.noun_phrases import fits_a_key, say_nothing
from enricher.extraction.candidates.phrases import MAX_CANDIDATES, Phrases, gather_in_order
from enricher.extraction.candidates.terms import repeats
from enricher.extraction.topicrank.algorithm import RankedTopics
from enricher.keys.phrase_keys import keyed
from enricher.keys.rules import SettledSpans
from enricher.keys.spans import Spans
from enricher.keys.word_kinds import WordKind
from enricher.name_types import NameType

# A text with no more candidates than this lists them all, so there is nothing to choose.
FEW_CANDIDATES = 10
# Occurrences beyond these yield no parts, which bounds the work on a book.
MAX_DIVIDED = 20_000
MAX_PHRASES = 2 * MAX_CANDIDATES
_NAME_CLASSES = "PCS"
# A candidate with a possessive, a verb or a number in it is a term, and has no parts.
_TERM_CLASSES = re.compile("[sv9]")

# How an occurrence relates to its source: as all of it, as a part of it, or as a wider phrase.
WHOLE, PART, WIDER = range(3)


@dataclass(frozen=True, slots=True)
class Pool:
    """The phrases that a scorer rates. Each document's candidates come first."""

    phrases: Phrases
    # For each occurrence, the phrase that is its source, and whether it is WHOLE, a PART or WIDER.
    sources: Indices
    origins: Indices
    # Each phrase's topic.
    topics: Indices
    # The number that each of `ranked.candidates` has among the phrases.
    candidates: Indices
    # Each token's class.
    classes: str
    ranked: RankedTopics


class _Derived(NamedTuple):
    """Further spans, each with the occurrence of the candidate that it comes from."""

    starts: Indices
    ends: Indices
    occurrences: Indices


def pool_of(ranked: RankedTopics, classes: str, settled: SettledSpans) -> Pool:
    """Adds to the candidates those parts and wider phrases that the vocabulary allows."""
    candidates, group = ranked.candidates, ranked.candidates.group
    starts, ends, sources, origins = _further_spans(candidates, classes)
    further = settled.renamed(keyed(group, starts, ends))
    source_keys = map(candidates.keys.__getitem__, sources.tolist())
    is_new = np.array(list(map(str.__ne__, further.keys, source_keys)), np.bool_)
    kept = settled.allows(further) & is_new
    keys = list(map(candidates.keys.__getitem__, candidates.phrase_of.tolist()))
    spans = Spans(candidates.starts, candidates.ends, keys).plus(further.where(kept))
    sources = np.append(candidates.phrase_of, sources[kept])
    origins = np.append(np.full(len(keys), WHOLE), origins[kept])
    listed = candidates.listed[sources] * (origins == WHOLE)
    order = group.documents[spans.starts].argsort(kind="stable")
    phrases, order = gather_in_order(group, spans, listed, order, MAX_PHRASES, origins == WHOLE)
    sources, origins = sources[order], origins[order]
    added_before = (phrases.bounds - candidates.bounds)[candidates.documents]
    numbers = np.arange(len(candidates.keys)) + added_before
    topics = ranked.topics[sources[phrases.shown]]
    return Pool(phrases, numbers[sources], origins, topics, numbers, classes, ranked)


def _further_spans(candidates: Phrases, classes: str) -> Indices:
    """Returns four rows: each further span's start, end, source and origin."""
    group, starts, ends = candidates.group, candidates.starts, candidates.ends
    documents = group.documents[starts]
    earlier = np.arange(len(starts)) - starts.searchsorted(group.document_bounds)[documents]
    is_source = (earlier < MAX_DIVIDED) & (np.diff(candidates.bounds) > FEW_CANDIDATES)[documents]
    (divided,) = np.nonzero(is_source & (ends - starts > 1) & fits_a_key(group, starts, ends))
    parts = np.hstack([_parts(candidates, classes, divided), _brands(candidates, divided)])
    wider = np.array(_wider(candidates, classes, is_source))
    new_starts, new_ends, occurrences = np.hstack([parts, wider])
    origins = np.repeat([PART, WIDER], [parts.shape[1], wider.shape[1]])
    rows = np.array([new_starts, new_ends, candidates.phrase_of[occurrences], origins])
    # A stretch of text is taken once, and not at all if it is a candidate already.
    stretches = np.append(starts * len(classes) + ends, new_starts * len(classes) + new_ends)
    firsts = np.sort(np.unique(stretches, return_index=True)[1]) - len(starts)
    rows = rows[:, firsts[firsts >= 0]]
    return rows[:, fits_a_key(group, *rows[:2]) & ~say_nothing(group, classes, *rows[:2])]


def _parts(candidates: Phrases, classes: str, divided: Indices) -> _Derived:
    """Returns the phrases inside some occurrences: "neural network" in "deep neural network"."""
    starts, ends = candidates.starts[divided].tolist(), candidates.ends[divided].tolist()
    shapes = map(classes.__getitem__, map(slice, starts, ends))
    packed = list(map(partial(_packed_parts, candidates.group.grammar.part.pattern), shapes))
    occurrences = divided.repeat(np.fromiter(map(len, packed), np.intp, len(packed)) // 2)
    inside = np.frombuffer(b"".join(packed), np.uint8).reshape(-1, 2).T
    part_starts, part_ends = inside + candidates.starts[occurrences]
    return _Derived(part_starts, part_ends, occurrences)


@lru_cache(maxsize=5000)
def _packed_parts(part: str, classes: str) -> bytes:
    """Returns the start and the end of each part of one candidate. No part cuts a name."""
    if _TERM_CLASSES.search(classes):
        return b""
    size, pattern = len(classes), re.compile(part, re.VERBOSE)
    inner = (at for at in range(1, size) if classes[at - 1 : at + 1].strip(_NAME_CLASSES))
    cuts = [0, *inner, size]
    return bytes(
        edge
        for start in cuts
        for end in cuts
        if 0 < end - start < size and pattern.fullmatch(classes, start, end)
        for edge in (start, end)
    )


def _brands(candidates: Phrases, divided: Indices) -> _Derived:
    """Returns the acronyms and brands inside some occurrences: the iPod of "Apple iPod"."""
    group = candidates.group
    inside, bounds = ranges(candidates.starts[divided], candidates.ends[divided])
    is_person = group.tokens.name_type[inside] == NameType.PERSON
    is_surname = is_person & ~group.tokens.opens_name[inside]
    is_brand = (group.kinds[inside] == WordKind.TECHNICAL) & ~is_surname
    return _Derived(inside[is_brand], inside[is_brand] + 1, divided[runs_of(bounds)[is_brand]])


def _wider(candidates: Phrases, classes: str, is_source: Flags) -> _Derived:
    """Returns the phrases that go beyond a candidate. The last that each holds is its source."""
    group, runs = candidates.group, ClassRuns(classes)
    recurring = runs.find(*group.grammar.recurring)[:2]
    recurring = recurring[:, repeats(group, *recurring) > 1]
    starts, ends = np.hstack([runs.find(*group.grammar.wider)[:2], recurring])
    lasts = candidates.starts.searchsorted(ends) - 1
    starts, ends, lasts = starts[lasts >= 0], ends[lasts >= 0], lasts[lasts >= 0]
    kept = (candidates.ends[lasts] > starts) & is_source[lasts]
    # "England coach Ada Park" says what "Ada Park" does.
    kept &= group.tokens.name_type[ends - 1] != NameType.PERSON
    return _Derived(starts[kept], ends[kept], lasts[kept])
