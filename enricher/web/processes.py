"""Extraction in other processes, so that a long text holds up no search and can be cut short."""

import asyncio
import logging
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar, cast

from enricher.broker.launch import worker_environment
from enricher.options import Options
from enricher.settings import Settings
from enricher.web import extraction_process
from enricher.web.errors import RefusedError
from enricher.web.extraction_process import Job, Step
from enricher.web.messages import CANCEL, LENGTH, JobWriter
from enricher.web.metrics import READY, REPLACED, RUNNING, WAITING

log = logging.getLogger(__name__)

T = TypeVar("T")

# The most seconds between two attempts to start a process.
_LONGEST_PAUSE = 30
# The seconds between two checks that a running job's caller is still there.
_LOOK_INTERVAL = 0.1
_BROKEN = (ConnectionError, asyncio.IncompleteReadError)


@dataclass(frozen=True)
class _Turn:
    """A job that waits for a process, and the future that gets its answer."""

    job: Job
    is_abandoned: Callable[[], Awaitable[bool]]
    answer: asyncio.Future[Any]

    def end(self, answer: object) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)


@dataclass(frozen=True)
class _Child:
    """An extraction process, and the writer that knows what it has been sent."""

    process: Process
    writer: JobWriter = field(default_factory=JobWriter)

    async def ask(self, job: Job, seconds: float | None = None) -> Any:
        """Returns the job's answer. Raises TimeoutError if one step takes more than `seconds`."""
        stdin, stdout = self.process.stdin, self.process.stdout
        assert stdin and stdout
        stdin.write(self.writer.framed(job))
        async with asyncio.timeout(seconds):
            await stdin.drain()
        limit = seconds
        while True:
            async with asyncio.timeout(limit):
                (size,) = LENGTH.unpack(await stdout.readexactly(LENGTH.size))
                message = pickle.loads(await stdout.readexactly(size))
            if not isinstance(message, Step):
                return message
            limit = seconds if message is Step.EXTRACTING else None


class ExtractionProcesses:
    """The extraction processes. Each loads the models of `options` at once, others on demand."""

    def __init__(self, settings: Settings, options: Options, size: int) -> None:
        self._seconds = settings.extraction_timeout
        self._load = partial(extraction_process.load, options)
        self._size = size
        self._line: asyncio.Queue[_Turn] = asyncio.Queue(settings.http_max_waiting)
        # They need no setting, so they get no secret.
        self._environment = worker_environment(Settings.model_construct())
        self._failed_starts, self._complaint = 0, ""
        self.ready = 0
        READY.set_function(lambda: self.ready)
        WAITING.set_function(self._line.qsize)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(self._keep_one()) for _ in range(self._size)]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def run(self, job: Callable[[], T], is_abandoned: Callable[[], Awaitable[bool]]) -> T:
        """Returns a job's result from the next free process. Refuses if too many are waiting."""
        if self._line.full():
            raise RefusedError(
                503,
                "busy",
                f"{self._line.maxsize} requests are already waiting for extraction. Try again "
                "shortly, or start the server with more --workers.",
            )
        turn = _Turn(job, is_abandoned, asyncio.get_running_loop().create_future())
        self._line.put_nowait(turn)
        answer = await turn.answer
        if isinstance(answer, Exception):
            raise answer
        return cast(T, answer)

    async def _keep_one(self) -> None:
        """Keeps one process at work for ever, starting another whenever it ends."""
        while True:
            try:
                async with self._process() as process:
                    child = _Child(process)
                    # A model that is missing may be put back, and needs no new process.
                    while isinstance(failure := await child.ask(self._load), Exception):
                        await self._pause(failure)
                    self._failed_starts, self._complaint = 0, ""
                    await self._work(child)
                log.warning("An extraction process died or ran out of time; starting another.")
                REPLACED.inc()
            except (OSError, *_BROKEN) as error:
                await self._pause(error)

    async def _pause(self, error: Exception) -> None:
        why = "it ended while loading its models" if isinstance(error, _BROKEN) else str(error)
        if why != self._complaint:
            log.error("An extraction process did not start: %s", why)
        self._complaint = why
        said = "Extraction cannot start. See the server's log, and try again."
        while not self.ready and not self._line.empty():
            self._line.get_nowait().end(RefusedError(503, "extraction_unavailable", said))
        self._failed_starts += 1
        await asyncio.sleep(min(self._failed_starts, _LONGEST_PAUSE))

    @asynccontextmanager
    async def _process(self) -> AsyncIterator[Process]:
        # In a session of its own, Ctrl-C reaches only us, and requests under way can finish.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", extraction_process.PROGRAM),
            stdin=PIPE,
            stdout=PIPE,
            env=self._environment,
            start_new_session=True,
        )
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _work(self, child: _Child) -> None:
        """Gives a process jobs until it runs out of time or dies, even while it is idle."""
        taking = asyncio.create_task(self._take_turns(child))
        ending = asyncio.create_task(child.process.wait())
        self.ready += 1
        try:
            await asyncio.wait([taking, ending], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.ready -= 1
            taking.cancel()
            ending.cancel()
            await asyncio.wait([taking, ending])

    async def _take_turns(self, child: _Child) -> None:
        with suppress(TimeoutError, *_BROKEN):
            while True:
                await self._take(child, await self._line.get())

    async def _take(self, child: _Child, turn: _Turn) -> None:
        answer: object = RefusedError(
            503,
            "extraction_died",
            "The extraction process ended during this request. Try again; if that fails too, "
            "send fewer documents at a time.",
        )
        try:
            if turn.answer.done() or await turn.is_abandoned():
                answer = RefusedError(499, "abandoned", "The caller left before its turn came.")
                return
            with RUNNING.track_inprogress():
                answer = await _ask_while_wanted(child, turn, self._seconds)
        except TimeoutError:
            answer = RefusedError(
                504,
                "extraction_timeout",
                f"Extraction was stuck on a document for more than {self._seconds:g} s. Send fewer "
                "at a time to find it, or raise ENRICHER_EXTRACTION_TIMEOUT on the server.",
            )
            raise
        finally:
            turn.end(answer)


async def _ask_while_wanted(child: _Child, turn: _Turn, seconds: float) -> Any:
    asking = asyncio.create_task(child.ask(turn.job, seconds))
    try:
        while not (await asyncio.wait([asking], timeout=_LOOK_INTERVAL))[0]:
            if child.process.stdin and await turn.is_abandoned():
                child.process.stdin.write(CANCEL)
                await asking
                return RefusedError(499, "abandoned", "The caller left before the answer.")
        return asking.result()
    finally:
        asking.cancel()
        await asyncio.wait([asking])
