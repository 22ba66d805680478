"""Time and peak memory for one document at the length limit, against a tenth of it."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpora
from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process, peak_mb
from enricher.extractor import Extractor
from enricher.text.documents import MAX_CHARACTERS


def run(data: Path, quick: bool) -> Iterator[Figure]:
    longest = MAX_CHARACTERS // 10 if quick else MAX_CHARACTERS
    warming, *papers = corpora.texts(data, "en", "papers")
    book = "\n\n".join(papers)
    # A process each, or the shorter text would fill the caches for the longer.
    short, _ = in_fresh_process(_measure, warming, book[: longest // 10])
    long, peak = in_fresh_process(_measure, warming, book[:longest])
    what = f"a document of {longest:,} characters"
    yield Figure(
        f"{what}, time",
        f"at most 15× that of {longest // 10:,}",
        f"{long / short:.1f}×: {long:.2f} s against {short:.2f} s",
        long <= 15 * short,
    )
    yield Figure(f"{what}, peak memory", "under 1 GB", f"{peak:.0f} MB", peak < 1000)


def _measure(warming: str, text: str) -> tuple[float, float]:
    extractor = Extractor(languages=["en"])
    extractor.extract(warming)
    start = time.process_time()
    result = extractor.extract(text)
    seconds = time.process_time() - start
    assert result.keyphrases, result
    return seconds, peak_mb()
