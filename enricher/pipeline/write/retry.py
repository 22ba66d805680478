"""Sending guarded writes, and sending again those that met an overloaded engine."""

from collections.abc import Callable, Sequence

from enricher.engine import writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Ref
from enricher.engine.errors import Outcome, UnavailableError
from enricher.engine.writes import Result, Write
from enricher.pipeline.clock import FIRST_PAUSE, Clock

_ATTEMPTS = 5


def retry_writes(
    cluster: Cluster,
    clock: Clock,
    index: str,
    pending: Sequence[Write],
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
            sent = writes.send(cluster, index, pending)
        except UnavailableError as error:
            sent = [Result(Outcome.BUSY, str(error))] * len(pending)
        results |= {each.ref: result for each, result in zip(pending, sent, strict=True)}
        pending = [each for each in pending if results[each.ref].outcome is Outcome.BUSY]
        if not pending:
            break
    return results


def obstacle(results: dict[Ref, Result]) -> str | None:
    """Why some of the writes must be tried again later, if any must."""
    waiting = (Outcome.BUSY, Outcome.BLOCKED)
    return next((each.reason for each in results.values() if each.outcome in waiting), None)
