"""Whether each step's cost grows with the vocabulary and no faster, up to its limit."""

import json
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from benchmarks.figures import Figure
from benchmarks.processes import in_fresh_process, peak_mb, resident_mb
from benchmarks.reports import Template
from enricher import Extractor, Vocabulary
from enricher.files.vocabulary import read_vocabulary
from enricher.keys.vocabulary.changes import ChangedEntries
from enricher.keys.vocabulary.edits import Edit, Entry, difference

T = TypeVar("T")

_SIZES, _QUICK_SIZES = (2000, 20_000), (50, 500)
# Ten times the entries may cost this many times as much. Quadratic growth would give 100.
_MOST_GROWTH = 20
_WORDS = ["".join(each) for each in product("bdfgklmnprstvz", "aeiou", repeat=3)][::7]
# The entry with each number.
SHAPES: dict[str, Callable[[int], Entry]] = {
    "merges into one key": lambda n: Entry("merge", _WORDS[n], "memory leak"),
    "merges that share a word": lambda n: Entry(
        "merge", f"service {_WORDS[n]}", f"service {_WORDS[-n - 1]}"
    ),
    "merges made of 200 words": lambda n: Entry(
        "merge", f"{_WORDS[n % 200]} {_WORDS[n // 200]}", f"{_WORDS[n // 5]} group"
    ),
    "blocked patterns": lambda n: Entry("block", f"* service {_WORDS[n]}"),
}


def run(data: Path, quick: bool) -> Iterator[Figure]:
    sizes = _QUICK_SIZES if quick else _SIZES
    for shape in SHAPES:
        yield from figures(shape, sizes)


def figures(shape: str, sizes: tuple[int, int]) -> Iterator[Figure]:
    (few, _), (many, memory) = (in_fresh_process(costs, shape, each) for each in sizes)
    growth = {step: many[step] / few[step] for step in few}
    yield Figure(
        f"{sizes[0]:,} and {sizes[1]:,} {shape}: CPU seconds",
        f"each step grows at most {_MOST_GROWTH}×",
        "; ".join(f"{s} {few[s]:.2f}, {many[s]:.2f} ({growth[s]:.0f}×)" for s in few)
        + f"; {memory:.0f} MB more memory",
        max(growth.values()) <= _MOST_GROWTH,
    )


def costs(shape: str, size: int) -> tuple[dict[str, float], float]:
    """Each step's CPU seconds, and the megabytes that all of them add at their peak."""
    listed = tuple(map(SHAPES[shape], range(size)))
    texts = [each.values for each in Template().reports(400)]
    for values, entry in zip(texts, random.Random(0).sample(listed, 20), strict=False):
        values.append(f"We asked the new {entry.phrase.lstrip('* ')}.")
    plain = Extractor(language="en")
    plain.extract_many(texts)
    seconds: dict[str, float] = {}
    memory = resident_mb()

    def timed(step: str, work: Callable[[], T]) -> T:
        started = time.process_time()
        result = work()
        seconds[step] = seconds.get(step, 0) + time.process_time() - started
        return result

    vocabulary = timed("edit", lambda: Edit(listed).applied(Vocabulary()))
    timed("edit", lambda: difference(Vocabulary(), Edit(listed).applied(vocabulary)))
    with TemporaryDirectory() as folder:
        (file := Path(folder, "vocabulary.json")).write_text(json.dumps(vocabulary.to_json()))
        timed("read", lambda: read_vocabulary(file))
    options = replace(plain.options, vocabulary=vocabulary)
    extractor = timed("build", lambda: Extractor.from_options(options))
    timed("build", lambda: extractor.extract("Builds the matcher."))
    timed("tag 400", lambda: extractor.extract_many(texts))
    reach = timed("reach", lambda: ChangedEntries(Vocabulary(), options))
    timed("check 400", lambda: list(map(reach, texts)))
    return seconds, peak_mb() - memory
