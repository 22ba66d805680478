"""Sends writes, retries those that met an overloaded engine, and undoes any that lost a race."""

import logging
from collections.abc import Callable, Sequence
from functools import partial

from enricher.engine import rewrites, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Ref
from enricher.engine.errors import DeniedError, Outcome, UnavailableError
from enricher.engine.indices import Index
from enricher.engine.rewrites import Mistake, Rewrite
from enricher.engine.writes import Result, Write
from enricher.pipeline.clock import FIRST_PAUSE, Clock, retry_outages

log = logging.getLogger(__name__)

AnyWrite = Write | Rewrite

# How often a write is sent to a busy engine before it is left for the sender to queue again.
_ATTEMPTS = 5


def retry_writes(
    cluster: Cluster,
    clock: Clock,
    index: Index,
    pending: Sequence[AnyWrite],
    allowed: Callable[[], bool],
) -> dict[Ref, Result]:
    """Sends writes, and again those that met overload, each time only if still `allowed`."""
    results: dict[Ref, Result] = {}
    for attempt in range(_ATTEMPTS):
        if attempt:
            clock.sleep(FIRST_PAUSE * 2 ** (attempt - 1))
        if not pending or not allowed():
            break
        try:
            results |= _send(cluster, clock, index, pending)
        except UnavailableError as error:
            results |= {each.ref: Result(Outcome.BUSY, str(error)) for each in pending}
        pending = [each for each in pending if results[each.ref].outcome is Outcome.BUSY]
        if not pending:
            break
    return results


def obstacle(results: dict[Ref, Result]) -> str | None:
    """Why some of the writes must be tried again later, if any must."""
    waiting = (Outcome.BUSY, Outcome.BLOCKED)
    return next((each.reason for each in results.values() if each.outcome in waiting), None)


def _send(
    cluster: Cluster, clock: Clock, index: Index, pending: Sequence[AnyWrite]
) -> dict[Ref, Result]:
    guarded = [each for each in pending if isinstance(each, Write)]
    whole = [each for each in pending if isinstance(each, Rewrite)]
    results = writes.send(cluster, index.name, guarded) + rewrites.send(
        cluster, index, whole, clock.now, partial(_undo, cluster, clock, index)
    )
    sent: list[AnyWrite] = [*guarded, *whole]
    return {each.ref: result for each, result in zip(sent, results, strict=True)}


def _undo(cluster: Cluster, clock: Clock, index: Index, mistake: Mistake) -> None:
    """Leaves the document as its owner did, unless they have written it again since."""
    landed = mistake.landed

    def send(write: AnyWrite) -> None:
        if reason := obstacle(_send(cluster, clock, index, [write])):
            raise UnavailableError(
                f"Our write to {landed.ref.id!r} of {index.name!r} is not undone yet: {reason}."
            )

    def insist(write: AnyWrite) -> None:
        retry_outages(clock, partial(send, write))  # Nobody else knows what there was.

    if mistake.lost is not None:
        insist(Rewrite(landed, mistake.lost, landed.version))
    else:
        try:
            insist(writes.delete(landed))
        except DeniedError as error:
            insist(Rewrite(landed, "{}", landed.version))
            log.error(
                "Document %r of %r was deleted as we wrote it, and is back with no content. "
                "Delete it again. %s",
                *(landed.ref.id, index.name, error),
            )
            return
    log.info(
        "Document %r of %r changed as we wrote it, so our write was undone.",
        *(landed.ref.id, index.name),
    )
