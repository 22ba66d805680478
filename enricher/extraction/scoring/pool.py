"""The phrases that a scorer chooses from: the candidates, their parts, and wider phrases.

Only whole candidates make the topics and the graph. Every other phrase belongs to the topic of the
candidate that it comes from.
"""

import re
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from enricher.arrays import Indices, ranges, runs_of
from enricher.extraction.candidates.acronyms import defined_acronyms
from enricher.extraction.candidates.matching import Runs
from enricher.extraction.candidates.phrases import MAX_CANDIDATES, Phrases, gather_in_order
from enricher.extraction.candidates.spans import Spans, are_vague, fits, keyed
from enricher.extraction.candidates.terms import repeats
from enricher.extraction.topicrank.algorithm import RankedTopics
from enricher.keys.lexicon import WordKind
from enricher.keys.vocabulary.matcher import VocabularyMatches
from enricher.text.tokens import NameType

# A text with no more candidates than this lists them all, so there is nothing to choose.
FEW = 10
# Occurrences beyond these yield no parts, which bounds the work on a book.
MAX_DIVIDED = 20_000
MAX_PHRASES = 2 * MAX_CANDIDATES
_NAME = "PCS"
_UNDIVIDED = re.compile("[sv9]")

WHOLE, PART, WIDER = range(3)


@dataclass(frozen=True, slots=True)
class Pool:
    """The phrases that a scorer rates. Each document's candidates come first.

    `sources` gives the phrase of the candidate that an occurrence comes from, and `origins` whether
    it is that candidate `WHOLE`, a `PART` of it, or `WIDER`. `topics` is by phrase, `numbers` gives
    each candidate's phrase, and `acronyms` maps each to its long form.
    """

    phrases: Phrases
    sources: Indices
    origins: Indices
    topics: Indices
    numbers: Indices
    acronyms: dict[int, int]
    classes: str
    ranked: RankedTopics


def pool_of(ranked: RankedTopics, classes: str, matches: VocabularyMatches) -> Pool:
    """Adds to the candidates those parts and wider phrases that the vocabulary allows."""
    candidates, batch = ranked.candidates, ranked.candidates.batch
    starts, ends, sources, origins = _further(candidates, classes)
    further = matches.renamed(keyed(batch, starts, ends))
    kept = matches.allows(further)
    kept &= np.array(
        list(map(str.__ne__, further.keys, map(candidates.keys.__getitem__, sources.tolist()))),
        np.bool_,
    )
    keys = list(map(candidates.keys.__getitem__, candidates.owners.tolist()))
    spans = Spans(candidates.starts, candidates.ends, keys).plus(further.where(kept))
    sources = np.append(candidates.owners, sources[kept])
    origins = np.append(np.full(len(keys), WHOLE), origins[kept])
    listed = candidates.listed[sources] * (origins == WHOLE)
    order = batch.documents[spans.starts].argsort(kind="stable")
    phrases, order = gather_in_order(batch, spans, listed, order, MAX_PHRASES, origins == WHOLE)
    sources, origins = sources[order], origins[order]
    numbers = (
        np.arange(len(candidates.keys)) + (phrases.bounds - candidates.bounds)[candidates.documents]
    )
    topics = ranked.topics[sources[phrases.shown]]
    return Pool(
        phrases,
        numbers[sources],
        origins,
        topics,
        numbers,
        defined_acronyms(phrases),
        classes,
        ranked,
    )


def _further(candidates: Phrases, classes: str) -> Indices:
    """Four rows: each further occurrence's start, end, source and origin."""
    batch, starts, ends = candidates.batch, candidates.starts, candidates.ends
    grammar, documents = batch.lexicon.grammar, batch.documents[starts]
    is_divided = np.arange(len(starts)) - starts.searchsorted(batch.bounds)[documents] < MAX_DIVIDED
    is_divided &= (np.diff(candidates.bounds) > FEW)[documents]
    (long,) = np.nonzero(is_divided & (ends - starts > 1) & fits(batch, starts, ends))
    shapes = map(classes.__getitem__, map(slice, starts[long].tolist(), ends[long].tolist()))
    cuts = list(map(partial(_parts, grammar.part.pattern), shapes))
    whole = long.repeat(np.fromiter(map(len, cuts), np.intp, len(cuts)) // 2)
    parts = np.frombuffer(b"".join(cuts), np.uint8).reshape(-1, 2).T + starts[whole]
    # An acronym or a brand means the same inside a longer name: the iPod of "Apple iPod".
    inside, bounds = ranges(starts[long], ends[long])
    is_brand = (batch.kinds[inside] == WordKind.TECHNICAL) & (
        batch.tokens.names[inside] != 2 * NameType.PERSON
    )
    whole = np.append(whole, long[runs_of(bounds)[is_brand]])
    parts = np.hstack([parts, [inside[is_brand], inside[is_brand] + 1]])
    runs = Runs(classes)
    repeated = runs.find(*grammar.recurring)[:2]
    wider = np.hstack([runs.find(*grammar.wider)[:2], repeated[:, repeats(batch, *repeated) > 1]])
    last = starts.searchsorted(wider[1]) - 1
    wider, last = wider[:, last >= 0], last[last >= 0]
    overlaps = (ends[last] > wider[0]) & is_divided[last]
    # "England coach Ada Park" says what "Ada Park" does.
    overlaps &= (batch.tokens.names[wider[1] - 1] + 1) // 2 != NameType.PERSON
    origins = np.repeat([PART, WIDER], [len(whole), overlaps.sum()])
    sources = candidates.owners[np.append(whole, last[overlaps])]
    found = np.vstack([np.concatenate([parts, wider[:, overlaps]], axis=1), sources, origins])
    places = np.append(starts * len(classes) + ends, found[0] * len(classes) + found[1])
    firsts = np.sort(np.unique(places, return_index=True)[1]) - len(starts)
    found = found[:, firsts[firsts >= 0]]
    return found[:, fits(batch, *found[:2]) & ~are_vague(batch, classes, *found[:2])]


@lru_cache(maxsize=5000)
def _parts(part: str, classes: str) -> bytes:
    """The start and end of each phrase inside a candidate, unless it cuts a name or a term."""
    size, pattern = len(classes), re.compile(part, re.VERBOSE)
    cuts = [
        at for at in range(size + 1) if at in (0, size) or classes[at - 1 : at + 1].strip(_NAME)
    ]
    return bytes(
        edge
        for start in cuts
        for end in cuts
        if 0 < end - start < size and pattern.fullmatch(classes, start, end)
        if not _UNDIVIDED.search(classes)
        for edge in (start, end)
    )
