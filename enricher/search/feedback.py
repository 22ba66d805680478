"""The words that the best hits' keyphrases suggest for a query, and how far those hits agree."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from math import log
from typing import NamedTuple

from enricher.languages.grammar import grammar_for
from enricher.search.tags import Tags, stemmed

# A hit's influence is its share of the best hit's score, raised to this power.
SHARPNESS = 4
# The further keys have no stored score, so each takes this share of the lowest.
FURTHER_SHARE = 0.7
# A word is everywhere in more than this share of the documents, if they are this many.
EVERYWHERE, FEWEST_EVERYWHERE = 0.25, 20
# A word gains weight with each hit that suggests it, up to this many.
_MOST_HOLDERS = 3


class Word(NamedTuple):
    """A stem's commonest spelling, its weight, its number of hits, and whether the query has it."""

    text: str
    weight: float
    hits: int
    asked: bool


def suggested(feedback: Sequence[tuple[float, Tags]], asked: Set[str]) -> list[Word]:
    """One word for each stem, heaviest first. `feedback` is each hit's score and tags."""
    top = max((score for score, _ in feedback), default=0)
    weights: dict[str, float] = {}
    holders: Counter[str] = Counter()
    spellings: dict[str, Counter[str]] = {}
    for score, tags in feedback:
        stem_weights: dict[str, float] = {}
        further = dict.fromkeys(tags.further, FURTHER_SHARE * min(tags.scores, default=0))
        for key, weight in (*zip(tags.keys, tags.scores, strict=True), *further.items()):
            for word, stem in stemmed(key, tags.language):
                if word not in grammar_for(tags.language).never:
                    stem_weights[stem] = stem_weights.get(stem, 0) + weight
                    spellings.setdefault(stem, Counter())[word] += 1
        trust = (score / top if top else 1) ** SHARPNESS / (sum(stem_weights.values()) or 1)
        holders.update(stem_weights.keys())
        for stem, weight in stem_weights.items():
            weights[stem] = weights.get(stem, 0) + trust * weight
    return _heaviest_first(
        [
            Word(spellings[stem].most_common(1)[0][0], weight, holders[stem], stem in asked)
            for stem, weight in weights.items()
            if weight
        ]
    )


def agreement(words: Sequence[Word], hits: int) -> float:
    """Returns how far the hits suggest the same new words, from 0 to 1.

    It is the share of the other hits that also suggest a hit's new word, averaged by the words'
    weights. A lone hit agrees fully.
    """
    new = [each for each in words if not each.asked]
    if hits == 1 or not new:
        return float(bool(new))
    shared = sum(each.weight * (each.hits - 1) / (hits - 1) for each in new)
    return shared / sum(each.weight for each in new)


def not_everywhere(words: Sequence[Word], counts: Mapping[str, int], documents: int) -> list[Word]:
    """Returns the words, less those that the query lacks and that too many documents have."""
    most = max(EVERYWHERE * documents, FEWEST_EVERYWHERE)
    return [each for each in words if each.asked or counts.get(each.text, 0) <= most]


def by_rarity(words: Sequence[Word], counts: Mapping[str, int], documents: int) -> list[Word]:
    """The counted words, weighed again by their rarity and their number of hits."""
    return _heaviest_first(
        [
            each._replace(weight=each.weight * (rarity * min(each.hits, _MOST_HOLDERS)) ** 0.5)
            for each in words
            if each.text in counts
            for rarity in [log(1 + (documents + 1) / (counts[each.text] + 1))]
        ]
    )


def _heaviest_first(words: list[Word]) -> list[Word]:
    return sorted(words, key=lambda each: (-each.weight, each.text))
