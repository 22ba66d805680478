"""`backfill`: tags what is stale in place, and returns when it is done."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, TypeVar

from enricher.engine import documents, indices
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document
from enricher.engine.indices import Index
from enricher.engine.shards import refresh_if_allowed
from enricher.enrichment.hashing import short_hash
from enricher.enrichment.output_fields import Redo
from enricher.pipeline.backfill.rounds import Rounds, Span, Tally
from enricher.pipeline.clock import Clock, retry_outages
from enricher.pipeline.scan.checkpoints import (
    Checkpoints,
    visible_checkpoints,
    visible_in_each,
    walk,
)
from enricher.pipeline.scan.jobs import TagJob
from enricher.pipeline.setup import preflight
from enricher.pipeline.setup.preflight import BlockedError, check_unblocked
from enricher.pipeline.state import cursors, failures, profiles
from enricher.pipeline.state.profiles import Scope
from enricher.pipeline.state.progress import BackfillProgress
from enricher.types import Json, Progress

log = logging.getLogger(__name__)

T = TypeVar("T")

# A document edited during a round moves past its end, so further rounds look at what was written
# meanwhile. Writers that never stop are the watcher's business.
_MOST_ROUNDS = 4


@dataclass(frozen=True)
class Request:
    """Which documents a backfill takes: those that match, and are stale or to be redone."""

    query: Json | None = None
    redo: Literal["none", "failed", "all"] = "none"


@dataclass
class BackfillReport:
    """What a backfill did: the stale documents `processed`, and why indices were `skipped`."""

    documents: int = 0
    processed: int = 0
    skipped: dict[str, str] = field(default_factory=dict)


def backfill(rounds: Rounds, scope: Scope, request: Request, show: Progress) -> BackfillReport:
    """Tags the scope's stale documents, and resumes an earlier run of the same request."""
    cluster, clock, profile = rounds.cluster, rounds.clock, scope.profile
    preflight.check_updatable(profile)
    report = BackfillReport(retry_outages(clock, partial(_count, cluster, scope, request)))
    key = "backfill:" + short_hash([profile.id, profile.digest, scope.name, vars(request)])
    key += (
        f":{profile.vocabulary_revision}" if profile.vocabulary_revision else ""
    )  # An undone change has an old digest.
    progress = BackfillProgress(cluster, clock, profile, key)
    if progress.is_stored:
        log.info("Resuming an unfinished backfill of %r.", scope.name)
    elif request.redo != "none":
        progress.notes["generation"] = profiles.next_generation(cluster, profile)
        progress.save()
    redo = Redo(request.redo, progress.notes.get("generation", profile.generation))

    def on_step(checked_before: int, counted: bool, tally: Tally) -> None:
        if counted:
            progress.notes["checked"] = checked_before + tally.read - tally.pending
        show(min(progress.notes.get("checked", 0), report.documents), report.documents)
        progress.save_now_and_then()

    def retrying(action: Callable[..., T], *arguments: object) -> T:
        return retry_outages(clock, partial(action, cluster, *arguments))

    def fit(group: list[Index]) -> list[Index]:
        """Checks and maps a group's indices, and returns those that can be written to.

        A blocked index is reported as skipped only if it has stale documents.
        """
        ready = []
        for job in retrying(_jobs, scope, group, redo, request.query):
            try:
                if not job.index.write_block or any(_stale(clock, job)):
                    check_unblocked(job.index)
                    ready.append(job.index)
            except BlockedError as error:
                report.skipped[job.index.name] = str(error)
        refused = retrying(preflight.prepare_each, profile, ready, request == Request(redo="all"))
        report.skipped |= {name: str(error) for name, error in refused.items()}
        return [index for index in ready if index.name not in refused]

    def tag(group: list[Index]) -> None:
        for number in range(_MOST_ROUNDS):
            jobs = retrying(_jobs, scope, group, redo, request.query)
            ends = retrying(visible_in_each, group)
            spans = [
                Span(job, job.index, until, progress.done(job.index.uuid))
                for job, until in zip(jobs, ends, strict=True)
            ]
            tally = rounds.run(
                spans, partial(on_step, progress.notes.get("checked", 0), number == 0)
            )
            report.processed += tally.wanted
            if not tally.wanted and ends == retrying(visible_in_each, group):
                break
        retrying(refresh_if_allowed, indices.names(group))
        retrying(failures.prune, group)

    with progress.saved_on_interrupt():
        for group in map(fit, indices.groups(scope.indices)):
            while group:
                try:
                    tag(group)
                    break
                except BlockedError as error:
                    report.skipped[error.index.name] = str(error)
                    group = [index for index in group if index.uuid != error.index.uuid]
    is_whole = scope.name == profile.name and request.query in (None, profile.current_query)
    if is_whole and profile.has_unapplied_edits:
        skipped = [each for each in scope.indices if each.name in report.skipped]
        if profile.has_unchecked_edits:
            # An index that is closed or skipped has yet to be checked against the vocabulary.
            checked = {each.uuid for each in scope.indices if each not in skipped}
            retrying(cursors.rewind_others, profile, checked)
        unreached = [
            e.uuid for e in skipped if retrying(documents.count, [e], profile.current_query)
        ]
        retrying(profiles.note_checked, profile, unreached)
    retry_outages(clock, progress.discard)
    show(report.documents, report.documents)
    return report


def _count(cluster: Cluster, scope: Scope, request: Request) -> int:
    """Counts the matching documents, so a wrong query fails before any work."""
    for group in indices.groups(scope.indices):
        refresh_if_allowed(cluster, indices.names(group))
    return documents.count(cluster, scope.indices, request.query)


def _jobs(
    cluster: Cluster, scope: Scope, group: list[Index], redo: Redo, query: Json | None
) -> list[TagJob]:
    failed = {record.body["uuid"] for record in failures.recorded(cluster, group)}
    return [TagJob(cluster, scope.profile, i, redo, query, i.uuid in failed) for i in group]


def _stale(clock: Clock, job: TagJob) -> Iterator[Document]:
    checkpoints: Checkpoints = visible_checkpoints(job.cluster, job.index)
    for page in walk(job.cluster, clock, job.shard_query, checkpoints):
        yield from (each for each, v in zip(page, job.judge(page), strict=True) if v.wanted)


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
    """Finds what a backfill would do, and writes nothing, not even to the state index."""
    counted = Preview(_count(cluster, scope, request))
    # No document has a generation this high, so all that would be redone count.
    redo = Redo(request.redo, 2**62)
    for job in _jobs(cluster, scope, scope.indices, redo, request.query):
        for document in _stale(clock, job):
            if scope.profile.output.holds_user_value(document.source):
                counted.own_value += 1
                continue
            counted.stale += 1
            if len(counted.samples) < samples:
                counted.samples.append(document)
    return counted
