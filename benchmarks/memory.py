"""An English process's memory over many documents, each bringing words never seen before."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process, peak_mb, resident_mb
from enricher.extractor import Extractor

DOCUMENTS = 100_000
# The caches fill and empty in turn, so the highest readings of the two halves are compared.
FLAT = 1.05
_BATCH = 100
_SENTENCE = "The {} {} of the {} will have a {}."
_NEW_WORDS = _SENTENCE.count("{}")
_SYLLABLES = [consonant + vowel for consonant in "bcdfghlmnprstvw" for vowel in "aeiou"]


def run(data: Path, quick: bool) -> Iterator[Figure]:
    documents = DOCUMENTS // 50 if quick else DOCUMENTS
    readings, peak = in_fresh_process(_readings, documents)
    half = len(readings) // 2
    early, late = max(readings[:half]), max(readings[half:])
    yield Figure(
        f"an English process over {documents:,} documents, each with {_NEW_WORDS} new words",
        f"flat (within {FLAT - 1:.0%}), under 250 MB",
        f"{early:.0f} MB in the first half, {late:.0f} MB in the second, {peak:.0f} MB at the peak",
        None if quick else late <= FLAT * early and peak < 250,
    )


def _readings(documents: int) -> tuple[list[float], float]:
    # A worker detects languages by default, so the detector's memory counts. The documents state
    # their language, as made-up words might pass for another and go untagged.
    extractor = Extractor(languages=["en"])
    extractor.load()
    words = map(_made_up, count(len(_SYLLABLES) ** 3))
    readings = []
    for _ in range(documents // _BATCH):
        texts = [_SENTENCE.format(*[next(words) for _ in range(_NEW_WORDS)]) for _ in range(_BATCH)]
        results = extractor.extract_many(texts, ["en"] * _BATCH)
        assert any(each.keyphrases for each in results)
        readings.append(resident_mb())
    return readings, peak_mb()


def _made_up(number: int) -> str:
    """A different word for every number."""
    rest, last = divmod(number, len(_SYLLABLES))
    return _SYLLABLES[last] + (_made_up(rest) if rest else "")
