"""Words a second of CPU time, from raw text, beside stock spaCy's tagging, YAKE and pytextrank.

Each contender has a fresh process for each language. All are warmed on the same few texts, and
then see every timed text once. So a cache holds only what other texts put there. They take turns
for several rounds, so that a change in the machine's load falls on all, and the median counts.
pytextrank, which takes longer than the rest together and sets no target, runs once.
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median

from threadpoolctl import threadpool_limits

from benchmarks import corpora
from benchmarks.contenders import PYTEXTRANK, SPACY, YAKE, contender, require_peers
from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process
from enricher.options import Options
from enricher.text.models import LANGUAGE_NAMES

PUBLISHED, DEFAULT = "topicrank", Options().method
# Of each kind of text, rounded up to whole texts.
WARMING_WORDS, TIMED_WORDS = 4000, 22_000
ROUNDS = 7
_QUICK_WORDS = 1000


def run(data: Path, quick: bool) -> Iterator[Figure]:
    require_peers()
    for language, kinds in corpora.KINDS.items():
        warming: list[str] = []
        timed: dict[str, list[str]] = {}
        for kind in list(kinds)[: 2 if quick else None]:
            source = corpora.texts(data, language, kind)
            warming += corpora.take(source, _QUICK_WORDS if quick else WARMING_WORDS)
            timed[kind] = corpora.take(source, _QUICK_WORDS if quick else TIMED_WORDS)
        names = (SPACY, PUBLISHED, DEFAULT, YAKE)
        rounds = [
            {name: in_fresh_process(_rates, name, language, warming, timed) for name in names}
            for _ in range(1 if quick else ROUNDS)
        ]
        once = in_fresh_process(_rates, PYTEXTRANK, language, warming, timed)
        for kind in timed:
            by_name = {name: median(each[name][kind] for each in rounds) for name in names}
            by_name[PYTEXTRANK] = once[kind]
            yield from _figures(f"{LANGUAGE_NAMES[language]} {kind}", by_name)


def _rates(
    name: str, language: str, warming: Sequence[str], timed: Mapping[str, Sequence[str]]
) -> dict[str, float]:
    work = contender(name, language)
    work(warming)
    rates = {}
    # Idle BLAS threads spin, which would count against the peers.
    with threadpool_limits(1):
        for kind, texts in timed.items():
            start = time.process_time()
            work(texts)
            rates[kind] = corpora.count_words(texts) / (time.process_time() - start)
    return rates


def _figures(texts: str, rates: Mapping[str, float]) -> Iterator[Figure]:
    def beside(ours: str) -> str:
        ratios = (f"{rates[ours] / rates[p]:.1f}× {p}" for p in (SPACY, YAKE, PYTEXTRANK))
        return f"{rates[ours]:,.0f} words/s: {', '.join(ratios)}"

    yield Figure(
        f"`{PUBLISHED}`, {texts}",
        "at least 4× spaCy",
        beside(PUBLISHED),
        rates[PUBLISHED] >= 4 * rates[SPACY],
    )
    yield Figure(
        f"default method, {texts}",
        "at least 3× spaCy, and over 1× YAKE",
        beside(DEFAULT),
        rates[DEFAULT] >= 3 * rates[SPACY] and rates[DEFAULT] > rates[YAKE],
    )
