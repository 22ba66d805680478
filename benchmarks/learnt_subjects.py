"""What learnt subjects and themes cost together.

`python -m fitting.learnt_subjects --validate` measures how well the subjects match people's tags.
"""

import random
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process, peak_mb
from benchmarks.themes import Texts, added_time
from enricher import Extractor
from enricher.enrichment.enrich import LEARNT_FROM, sampled
from enricher.files import read_documents
from enricher.options import NO_ENCODER
from enricher.text.fields import prose_values

FILES = ("clusters/bbc", "tags/robotics", "clusters/banking")
MOST_ADDED_TIME, MOST_MB = 0.25, 1500
_QUICK_DOCUMENTS = 70


def run(data: Path, quick: bool) -> Iterator[Figure]:
    collections = {name: _read(data / f"{name}.jsonl.gz", quick) for name in FILES}
    for name, texts in collections.items():
        added = added_time(texts, Extractor(language="en", encoder=NO_ENCODER).learn(texts))
        yield Figure(
            f"time that subjects and themes add to tagging {Path(name).name}, with no encoder",
            f"at most {MOST_ADDED_TIME:.0%}",
            f"{added:.1%}",
            added <= MOST_ADDED_TIME,
        )
    count = _QUICK_DOCUMENTS if quick else LEARNT_FROM
    peak, seconds = in_fresh_process(_cost, collections[FILES[0]], collections[FILES[1]], count)
    yield Figure(
        f"memory to learn a full sample of {count:,} documents, each a story and a question",
        f"under {MOST_MB:,} MB",
        f"{peak:.0f} MB, in {seconds:.0f} s",
        peak < MOST_MB,
    )


def _read(file: Path, quick: bool) -> Texts:
    sources = sampled([each.source for each in read_documents([file], print)])
    return [
        prose_values(each, ("title", "text"))
        for each in sources[: _QUICK_DOCUMENTS if quick else None]
    ]


def _cost(stories: Texts, questions: Texts, count: int) -> tuple[float, float]:
    """Returns the peak memory and the seconds of learning from so many distinct documents."""
    draw, started = random.Random(0), time.process_time()
    Extractor(language="en").learn(
        [*draw.choice(stories), *draw.choice(questions)] for _ in range(count)
    )
    return peak_mb(), time.process_time() - started
