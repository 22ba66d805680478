"""A teacher's labels, as the work folder keeps them."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from enricher.cache import cache_folder

WORK = cache_folder() / "distillation"


class Word(NamedTuple):
    """A teacher's token, which ends at character `end`. `tag` is the finer part of speech."""

    end: int
    pos: int
    features: int
    tag: str
    lemma: str


class Labelled(NamedTuple):
    """A sentence, its source, its words, and each name's start, end and type."""

    text: str
    source: str
    words: list[Word]
    names: list[tuple[int, int, str]]


def headlines_file(work: Path) -> Path:
    """The labelled headlines that measure the English tagger. It is never fitted to them."""
    return work / "held-out-headlines.jsonl.gz"


def read_labels(file: Path) -> Iterator[Labelled]:
    with gzip.open(file) as lines:
        for text, source, words, names in map(json.loads, lines):
            yield Labelled(text, source, [Word(*each) for each in words], names)
