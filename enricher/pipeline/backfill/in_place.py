"""`backfill`: tags what is stale in place, and returns when it is done."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster, Json
from enricher.engine.documents import Document
from enricher.engine.indices import Index
from enricher.enrichment.output_fields import Redo, holds_own_value
from enricher.enrichment.profile import short_hash
from enricher.pipeline.backfill.rounds import (
    BlockedError,
    Checkpoints,
    Rounds,
    Tally,
    check_unblocked,
    visible_marks,
    walk,
)
from enricher.pipeline.clock import Clock, retry_outages
from enricher.pipeline.scan.jobs import Tagging
from enricher.pipeline.setup import preflight
from enricher.pipeline.state import failures, profiles
from enricher.pipeline.state.profiles import Scope, UnfitIndexError
from enricher.pipeline.state.progress import BackfillProgress

log = logging.getLogger(__name__)

# A document edited during a round moves past its end, so further rounds look at what was written
# meanwhile. Writers that never stop are the watcher's business.
_MOST_ROUNDS = 4

# Called with the documents done and the documents in all.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Request:
    query: Json | None = None
    redo: Literal["none", "failed", "all"] = "none"


@dataclass
class Report:
    """`processed` counts the stale documents seen through; `skipped` says why, by index."""

    documents: int = 0
    processed: int = 0
    skipped: dict[str, str] = field(default_factory=dict)


def backfill(rounds: Rounds, scope: Scope, request: Request, progress: Progress) -> Report:
    cluster, clock, profile = rounds.cluster, rounds.clock, scope.profile
    preflight.check_updatable(profile)
    report = Report(retry_outages(clock, partial(_count, cluster, scope, request)))
    key = "backfill:" + short_hash([profile.id, profile.digest, scope.name, vars(request)])
    ledger = BackfillProgress(cluster, clock, profile, key)
    if ledger.is_stored:
        log.info("Resuming an unfinished backfill of %r.", scope.name)
    elif request.redo != "none":
        ledger.notes["generation"] = profiles.next_generation(cluster, profile)
        ledger.save()
    redo = Redo(request.redo, ledger.notes.get("generation", profile.generation))

    def on_step(checked_before: int, counted: bool, tally: Tally) -> None:
        if counted:
            ledger.notes["checked"] = checked_before + tally.read - tally.pending
        progress(min(ledger.notes.get("checked", 0), report.documents), report.documents)
        ledger.save_now_and_then()

    def tag(index: Index) -> None:
        job = retry_outages(clock, partial(_job, cluster, scope, index, redo, request.query))
        if index.write_block and not any(_stale(clock, job)):
            return
        check_unblocked(index)
        retry_outages(clock, partial(preflight.prepare, cluster, profile, index))
        for number in range(_MOST_ROUNDS):
            marks = retry_outages(clock, partial(visible_marks, cluster, index))
            step = partial(on_step, ledger.notes.get("checked", 0), number == 0)
            tally = rounds.run(job, index, marks, ledger.done(index.uuid), step)
            report.processed += tally.wanted
            job = retry_outages(clock, partial(_job, cluster, scope, index, redo, request.query))
            if not tally.wanted and marks == retry_outages(
                clock, partial(visible_marks, cluster, index)
            ):
                break
        retry_outages(clock, partial(indices.refresh_if_allowed, cluster, index.name))
        retry_outages(clock, partial(failures.prune, cluster, index))

    with ledger.saved_on_interrupt():
        for index in scope.indices:
            try:
                tag(index)
            except (BlockedError, UnfitIndexError) as error:
                report.skipped[index.name] = str(error)
    retry_outages(clock, ledger.discard)
    progress(report.documents, report.documents)
    return report


def _count(cluster: Cluster, scope: Scope, request: Request) -> int:
    """Also the first use of the user's query, so a wrong one fails before any work."""
    total = 0
    for index in scope.indices:
        indices.refresh_if_allowed(cluster, index.name)
        total += documents.count(cluster, index.name, documents.all_of(index.filter, request.query))
    return total


def _job(cluster: Cluster, scope: Scope, index: Index, redo: Redo, query: Json | None) -> Tagging:
    any_failed = any(failures.recorded(cluster, index.uuid))
    return Tagging(cluster, scope.profile, index, redo, query, spare_failed=any_failed)


def _stale(clock: Clock, job: Tagging) -> Iterator[Document]:
    marks: Checkpoints = visible_marks(job.cluster, job.index)
    for found in walk(job.cluster, clock, job.scan, marks):
        yield from (each for each, v in zip(found, job.judge(found), strict=True) if v.wanted)


@dataclass
class Preview:
    """What a backfill would do. `own_value` counts documents that it would leave untouched."""

    documents: int = 0
    stale: int = 0
    own_value: int = 0
    samples: list[Document] = field(default_factory=list)


def preview(
    cluster: Cluster, clock: Clock, scope: Scope, request: Request, samples: int
) -> Preview:
    """Writes nothing, not even to the state index."""
    found = Preview(_count(cluster, scope, request))
    # No document has a generation this high, so all that would be redone count.
    redo = Redo(request.redo, 2**62)
    for index in scope.indices:
        for document in _stale(clock, _job(cluster, scope, index, redo, request.query)):
            if holds_own_value(scope.profile, document.source):
                found.own_value += 1
                continue
            found.stale += 1
            if len(found.samples) < samples:
                found.samples.append(document)
    return found
