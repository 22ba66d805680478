"""One extraction process: jobs in on stdin, answers out on stdout, until stdin closes."""

import os
import pickle
import struct
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, BinaryIO, Literal

from enricher.errors import EnricherError

if TYPE_CHECKING:
    from enricher.extractor import Extractor

LENGTH = struct.Struct("!Q")


@dataclass(frozen=True)
class Job:
    """A call of an `Extractor` method. `options` stays pickled, to serve as the cache's key."""

    options: bytes
    method: Literal["load", "extract_many", "explain"]
    arguments: Sequence[Any] = ()


def framed(message: object) -> bytes:
    """Pickle is safe here: both ends of the pipe are ours."""
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


@lru_cache(maxsize=16)
def _extractor(options: bytes) -> "Extractor":
    from enricher.extractor import Extractor

    return Extractor.from_options(pickle.loads(options))


def _answer(job: Job) -> object:
    try:
        extractor = _extractor(job.options)
        options = extractor.options
        if job.method == "extract_many" and options.method == "tfidf" and not options.counts:
            # As in `enricher extract`, the input is then its own corpus.
            counts = extractor.count_words(*job.arguments)
            extractor = extractor.from_options(replace(options, counts=counts))
        return getattr(extractor, job.method)(*job.arguments)
    except EnricherError as error:
        return error
    except Exception as error:
        # Only its kind: the message might quote the text.
        return EnricherError(f"Extraction failed with {type(error).__name__}. Please report it.")


def _listen(source: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    """Runs beside the work, so that the process ends with its parent even in mid-extraction."""
    while len(header := source.read(LENGTH.size)) == LENGTH.size:
        (size,) = LENGTH.unpack(header)
        if len(data := source.read(size)) < size:
            break
        jobs.put(data)
    os._exit(0)


def main() -> None:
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


if __name__ == "__main__":
    main()
