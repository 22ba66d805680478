"""Sentences that people have labelled, with each label's place in the text."""

import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from enricher.errors import EnricherError

GRAMMAR = {
    "en": ("en_ewt-ud-dev.conllu",),
    "fr": ("fr_gsd-ud-dev.conllu", "fr_sequoia-ud-dev.conllu"),
}
NAMES = "en_ewt-ud-dev.iob2"


class Sentence(NamedTuple):
    """A text, and for each word its start, its end and the file's further columns."""

    text: str
    words: list[tuple[int, int, list[str]]]


def sentences(data: Path, name: str) -> Iterator[Sentence]:
    file = data / "treebanks" / f"{name}.gz"
    if not file.is_file():
        raise EnricherError(f"{file} is missing. Name the folder of the data sets with --data.")
    for block in gzip.decompress(file.read_bytes()).decode().strip().split("\n\n"):
        lines = block.splitlines()
        text = next(line for line in lines if line.startswith("# text = ")).partition(" = ")[2]
        words, end = [], 0
        for number, form, *columns in (line.split("\t") for line in lines if line[0] != "#"):
            # A contraction's own line is passed over, as are parts that the text does not spell.
            if number.isdigit() and (start := text.find(form, end, end + len(form) + 8)) >= 0:
                end = start + len(form)
                words.append((start, end, columns))
        yield Sentence(text, words)
