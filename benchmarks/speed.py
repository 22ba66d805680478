"""Words a second of user CPU time, from raw text, beside the last release and three peers.

Each contender has a fresh process for each language. All are warmed on the same few texts, and
then see every timed text once. So a cache holds only what other texts put there. They take short
turns on the same texts, so that a change in the machine's speed falls on all alike.
"""

import resource
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from statistics import fmean

from threadpoolctl import threadpool_limits

from benchmarks import corpora
from benchmarks.contenders import PYTEXTRANK, SPACY, YAKE, Contender, contender, require_peers
from benchmarks.figures import Figure
from benchmarks.processes import fresh_process
from benchmarks.release import COMMIT, import_from, released_source
from enricher.options import Options
from enricher.text.models import LANGUAGE_NAMES

PUBLISHED, DEFAULT = "topicrank", Options().method
# Of each kind of text, rounded up to whole texts.
WARMING_WORDS, TIMED_WORDS = 4000, 22_000
TURN_WORDS = 5000
ROUNDS = 3
_NAMES = (PUBLISHED, SPACY, DEFAULT, COMMIT, YAKE, PYTEXTRANK)
_QUICK_WORDS = 1000
# Today's code must be no slower than the release's. This leaves room for noise.
_LEAST_BESIDE_RELEASE = 0.95


def run(data: Path, quick: bool) -> Iterator[Figure]:
    require_peers()
    for language in corpora.KINDS:
        yield from figures(data, language, quick)


def figures(data: Path, language: str, quick: bool) -> Iterator[Figure]:
    kinds = corpora.KINDS[language]
    warming: list[str] = []
    timed: dict[str, list[str]] = {}
    for kind in list(kinds)[: 2 if quick else None]:
        source = corpora.texts(data, language, kind)
        warming += corpora.take(source, _QUICK_WORDS if quick else WARMING_WORDS)
        timed[kind] = corpora.take(source, _QUICK_WORDS if quick else TIMED_WORDS)
    rounds = [_round(language, warming, timed) for _ in range(1 if quick else ROUNDS)]
    for kind, texts in timed.items():
        words = corpora.count_words(texts)
        rates = {name: words / fmean(each[kind, name] for each in rounds) for name in _NAMES}
        yield from _compared(f"{LANGUAGE_NAMES[language]} {kind}", rates)


def _round(
    language: str, warming: Sequence[str], timed: Mapping[str, Sequence[str]]
) -> Mapping[tuple[str, str], float]:
    """CPU seconds, by kind of text and contender."""
    seconds: dict[tuple[str, str], float] = defaultdict(float)
    with ExitStack() as stack:
        processes = {name: stack.enter_context(fresh_process()) for name in _NAMES}
        processes[COMMIT].submit(_use_release, stack.enter_context(released_source())).result()
        for name, process in processes.items():
            process.submit(_seconds, name, language, warming).result()
        for kind, texts in timed.items():
            left = iter(texts)
            while turn := corpora.take(left, TURN_WORDS):
                for name, process in processes.items():
                    seconds[kind, name] += process.submit(_seconds, name, language, turn).result()
    return seconds


def _use_release(source: Path) -> None:
    """Switches this process to the release, after this module has imported today's names."""
    import_from(source)


def _seconds(name: str, language: str, texts: Sequence[str]) -> float:
    work = _loaded(name, language)
    # Time in the kernel is nearly all spaCy's page faults, whose price on a virtual machine would
    # flatter us.
    start = resource.getrusage(resource.RUSAGE_SELF).ru_utime
    work(texts)
    return resource.getrusage(resource.RUSAGE_SELF).ru_utime - start


@cache
def _loaded(name: str, language: str) -> Contender:
    work = contender(DEFAULT if name == COMMIT else name, language)
    # Idle BLAS threads spin, which would count against the peers.
    threadpool_limits(1)
    return work


def _compared(texts: str, rates: Mapping[str, float]) -> Iterator[Figure]:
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
        f"default method beside {COMMIT}, {texts}",
        f"at least {_LEAST_BESIDE_RELEASE}×",
        f"{rates[DEFAULT] / rates[COMMIT]:.2f}×",
        rates[DEFAULT] >= _LEAST_BESIDE_RELEASE * rates[COMMIT],
    )
    yield Figure(
        f"default method, {texts}",
        "at least 3× spaCy, and over 1× YAKE",
        beside(DEFAULT),
        rates[DEFAULT] >= 3 * rates[SPACY] and rates[DEFAULT] > rates[YAKE],
    )
