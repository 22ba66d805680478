"""The public texts that the benchmarks read. They are not part of the repository."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from enricher.errors import EnricherError
from enricher.evaluation.datasets import Labelled, read_labelled

DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
PAPER_WORDS = 8000

# There are no French papers in the data, so abstracts from one field are joined in their place.
JOINED = "joined abstracts"
KINDS = {
    "en": {"abstracts": "inspec-train", "news": "duc2001-train", "papers": "semeval2010-train"},
    "fr": {"abstracts": "termith-fr-test", "news": "wikinews-fr-test", JOINED: "termith-fr-train"},
}


def labelled_set(data: Path, name: str) -> list[Labelled]:
    def stop(problem: str) -> None:
        raise EnricherError(f"{problem} Name the folder of the data sets with --data.")

    return read_labelled([data / "keyphrases" / f"{name}.jsonl.gz"], stop)


def texts(data: Path, language: str, kind: str) -> Iterator[str]:
    """Raw texts, each with its title, and none twice."""
    documents = labelled_set(data, KINDS[language][kind])
    each = iter(dict.fromkeys("\n\n".join(document.values) for document in documents))
    if kind != JOINED:
        yield from each
    while joined := take(each, PAPER_WORDS):
        yield "\n\n".join(joined)


def take(source: Iterator[str], words: int) -> list[str]:
    """The next whole texts, until they hold that many words or run out."""
    taken = []
    while words > 0 and (text := next(source, None)) is not None:
        taken.append(text)
        words -= count_words([text])
    return taken


def count_words(some: Sequence[str]) -> int:
    """Between spaces, so that every tool is credited with the same number."""
    return sum(len(text.split()) for text in some)
