"""Learns a collection in one reading: its boilerplate first, and then its keys."""

from collections.abc import Callable, Iterable
from itertools import chain

from enricher.arrays import Codes
from enricher.batching import batched
from enricher.extraction.ranking import Ranking
from enricher.languages.grammar import grammar_for
from enricher.learning.boilerplate import find_boilerplate
from enricher.learning.survey import Survey
from enricher.learnt import Learnt
from enricher.text.documents import CleanText, grouped
from enricher.text.sentences import hash_of

# The most documents, and characters, that boilerplate is found in.
_BOILERPLATE_SAMPLE = (2000, 20_000_000)

# Gives each language of some documents, with their ranking and each token's place in a name.
Read = Callable[[list[CleanText]], Iterable[tuple[str, Ranking, Codes]]]


def learn(documents: Iterable[CleanText], read: Read, languages: Iterable[str]) -> Learnt:
    parts = batched(documents, lambda each: each.size, *_BOILERPLATE_SAMPLE)
    first = next(parts, [])
    distinct = {tuple(each.passages): each.body for each in first}
    notices = {phrase for code in languages for phrase in grammar_for(code).notices}
    boilerplate = set(map(hash_of, find_boilerplate(distinct.values(), notices)))
    surveys: dict[str, Survey] = {}
    count, seen = 0, set[int]()
    for group in grouped(e.without(boilerplate) for part in chain([first], parts) for e in part):
        count += len(group)
        # A copy would make its every key a shared subject.
        new = {hash(tuple(each.body or each.passages)): each for each in group}
        group = [each for digest, each in new.items() if digest not in seen]
        seen.update(new)
        for language, ranking, names in read(group):
            surveys.setdefault(language, Survey(language)).add(ranking, names)
    return Learnt(count, count, boilerplate, {c: surveys[c].learnt() for c in sorted(surveys)})
