"""One extraction process: jobs in on stdin, answers out on stdout, until stdin closes."""

import logging
import os
import pickle
import struct
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from queue import SimpleQueue
from typing import BinaryIO, TypeVar

from enricher.batching import batched
from enricher.enrichment.enrich import extract_isolated, extractor_for, with_counts
from enricher.enrichment.profile import Text
from enricher.errors import EnricherError
from enricher.methods import uses
from enricher.options import Options
from enricher.process import tune
from enricher.results import Extraction
from enricher.types import Json

T = TypeVar("T")

LENGTH = struct.Struct("!Q")
# An empty message, which stops the job under way.
CANCEL = LENGTH.pack(0)
PROGRAM = f"from {__name__} import main; main()"
_CHARACTERS_BETWEEN_LOOKS = 100_000
_cancelled = threading.Event()

# A function of ours with its arguments, as a `partial`.
Job = Callable[[], object]


def framed(message: object) -> bytes:
    """A message as it goes down the pipe. Pickle is safe, as both ends are ours."""
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


def load(options: Options) -> None:
    extractor_for(options)


def extract(options: Options, texts: Sequence[Text]) -> list[Extraction]:
    extractor = extractor_for(options)
    if uses(options.method, "counts") and not options.counts:
        # As in `enricher extract`, the input is then its own corpus.
        extractor = extractor.from_options(with_counts(options, _while_wanted(texts)))
    parts = batched(texts, lambda text: text.size, len(texts), _CHARACTERS_BETWEEN_LOOKS)
    return [each for part in _while_wanted(parts) for each in extract_isolated(extractor, part)]


def _while_wanted(items: Iterable[T]) -> Iterator[T]:
    """Stops a job between two documents, which spares the process and its loaded models."""
    for item in items:
        if _cancelled.is_set():
            raise EnricherError("The caller has left.")
        yield item


def explain(options: Options, text: Text) -> Json:
    return extractor_for(options).explain(text.values, text.language)


def _answer(job: Job) -> object:
    try:
        return job()
    except EnricherError as error:
        return error
    except Exception as error:
        # Only its kind: the message might quote the text.
        return EnricherError(f"Extraction failed with {type(error).__name__}. Please report it.")


def _listen(source: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    """Reads jobs beside the work, so that it ends with its parent even in mid-extraction."""
    while len(header := source.read(LENGTH.size)) == LENGTH.size:
        (size,) = LENGTH.unpack(header)
        if len(data := source.read(size)) < size:
            break
        if data:
            _cancelled.clear()
            jobs.put(data)
        else:
            _cancelled.set()
    os._exit(0)


def main() -> None:
    tune()
    logging.disable()  # Its lines would not be in the log's format; answers say what failed.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library that prints must not garble an answer.
    if hasattr(os, "nice"):
        os.nice(5)  # Searches come first where cores are few.
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, jobs), daemon=True).start()
    try:
        while True:
            answers.write(framed(_answer(pickle.loads(jobs.get()))))
            answers.flush()
    except BrokenPipeError:
        os._exit(0)
