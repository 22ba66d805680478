"""One extraction process: jobs in on stdin, answers out on stdout, until stdin closes."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from queue import SimpleQueue
from typing import BinaryIO, cast

import enricher
from enricher.enrichment.enrich import extract_isolated, extractor_for, with_counts
from enricher.enrichment.offsets import with_offsets
from enricher.enrichment.profile import Profile
from enricher.enrichment.tagging_config import SourceText
from enricher.errors import EnricherError
from enricher.methods import uses
from enricher.options import Options
from enricher.process import tune
from enricher.results import Extraction, Offset
from enricher.types import Json
from enricher.web.messages import LENGTH, JobReader, framed

PROGRAM = f"from {__name__} import main; main()"
_cancelled = threading.Event()
_to_service: BinaryIO | None = None

# A function of ours with its arguments, as a `partial`.
Job = Callable[[], object]


class Step(Enum):
    """What the process says as it goes. The time limit holds for each step of extraction."""

    LOADING = auto()
    EXTRACTING = auto()


def _send(message: object) -> None:
    """Sends a step or an answer to the service."""
    if _to_service:
        _to_service.write(framed(message))
        _to_service.flush()


def load(options: Options) -> None:
    extractor_for(options)


def extract(options: Options, texts: Sequence[SourceText]) -> list[Extraction]:
    return extract_isolated(_extractor(options, texts), texts, _step)


def printed(options: Options, texts: Sequence[SourceText], offsets: bool = False) -> list[Json]:
    """Returns each text's result as JSON, and if asked with its keyphrases' offsets."""
    results = [each.to_json() for each in extract(options, texts)]
    if not offsets:
        return results
    extractor, pairs = _extractor(options, texts), zip(_step_by_step(texts), results, strict=True)
    return [with_offsets(extractor, text, result) for text, result in pairs]


def _extractor(options: Options, texts: Sequence[SourceText]) -> "enricher.Extractor":
    extractor = extractor_for(options)
    if uses(options.method, "counts") and not options.counts:
        # As in `enricher extract`, the input is then its own corpus.
        return extractor.from_options(with_counts(options, _step_by_step(texts)))
    return extractor


@contextmanager
def _step() -> Iterator[None]:
    """One step of extraction. A job stops between two, which spares the process and its models."""
    if _cancelled.is_set():
        raise EnricherError("The caller has left.")
    _send(Step.EXTRACTING)
    yield


def _step_by_step(texts: Iterable[SourceText]) -> Iterator[SourceText]:
    for text in texts:
        with _step():
            yield text


def explain(options: Options, text: SourceText) -> Json:
    return extractor_for(options).explain(text.values, text.language)


def places(options: Options, text: SourceText) -> dict[str, list[Offset]]:
    return extractor_for(options).offsets(text.values, text.language)


def _answer(job: partial[object]) -> object:
    try:
        # Encoding a large taxonomy takes minutes, which no document is to blame for.
        _send(Step.LOADING)
        for argument in job.args:
            options = argument.options if isinstance(argument, Profile) else argument
            if isinstance(options, Options):
                load(options)
        _send(Step.EXTRACTING)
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
    global _to_service
    tune()
    logging.disable()  # Its lines would not be in the log's format; answers say what failed.
    _to_service = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library that prints must not garble an answer.
    if hasattr(os, "nice"):
        os.nice(5)  # Searches come first where cores are few.
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, jobs), daemon=True).start()
    reader = JobReader()
    try:
        while True:
            _send(_answer(cast(partial[object], reader.job(jobs.get()))))
    except BrokenPipeError:
        os._exit(0)
