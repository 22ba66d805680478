"""Precision, recall and F1 at k, on stems, averaged over documents."""

import re
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cache, lru_cache
from statistics import fmean
from typing import NamedTuple

from enricher.evaluation.datasets import Labelled
from enricher.text.models import LANGUAGE_NAMES

_WORD = re.compile(r"\w+(?:-\w+)*")
_CACHED_STEMS = 200_000

Stems = tuple[str, ...]


class Scores(NamedTuple):
    """Precision, recall and F1, in percent."""

    precision: float = 0.0
    recall: float = 0.0
    f1: float = 0.0


@cache
def _stemmer(language: str, as_published: bool = True) -> Callable[[str], str]:
    """Returns NLTK's stemmer. Pre-stemmed gold and published figures use Porter's for English."""
    from nltk.stem import PorterStemmer, SnowballStemmer

    name = LANGUAGE_NAMES.get(language, language).lower().split()[0]
    if name not in SnowballStemmer.languages:
        return str
    stemmer = PorterStemmer() if language == "en" and as_published else SnowballStemmer(name)
    return lru_cache(_CACHED_STEMS)(stemmer.stem)


def _words(phrase: str) -> Stems:
    return tuple(_WORD.findall(phrase.replace("\N{SOFT HYPHEN}", "").lower()))


def stems_of(phrase: str, language: str) -> Stems:
    """A phrase's stems. Two phrases match when these are equal."""
    return tuple(map(_stemmer(language), _words(phrase)))


def tag_stems(tag: str, language: str) -> Stems:
    """A tag's stems. A hyphen divides words, as many sites write "food-safety"."""
    return tuple(map(_stemmer(language, as_published=False), re.findall(r"\w+", tag.lower())))


def gold_stems(document: Labelled, language: str) -> list[set[Stems]]:
    """The accepted forms of each gold phrase."""
    return [
        {_words(each) if document.stemmed else stems_of(each, language) for each in spellings}
        for spellings in document.gold
    ]


def score(gold: Sequence[Set[Stems]], phrases: Sequence[str], language: str, k: int = 10) -> Scores:
    """Scores one document's first `k` phrases. A repeat takes a place and earns nothing."""
    listed = phrases[:k]
    offered = {stems_of(phrase, language) for phrase in listed}
    recalled = [forms for forms in gold if not offered.isdisjoint(forms)]
    # Neither may one phrase count for two gold phrases, nor two spellings for one.
    hits = min(len(recalled), len(offered & set().union(*recalled)))
    if not hits:
        return Scores()
    return Scores(
        100 * hits / len(listed), 100 * hits / len(gold), 200 * hits / (len(listed) + len(gold))
    )


def mean(scores: Iterable[Scores]) -> Scores:
    """The macro average: every document counts alike."""
    return Scores(*map(fmean, zip(*scores, strict=True)))
