"""A worker's job: read a batch's documents, extract, and write back."""

import logging
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from enricher import metrics
from enricher.engine import documents, indices, state, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, Ref
from enricher.engine.errors import Outcome
from enricher.engine.writes import Write
from enricher.enrichment.enrich import Watchdog, enrich_many
from enricher.enrichment.profile import Profile
from enricher.pipeline.batch import Batch, Destination
from enricher.pipeline.clock import Clock
from enricher.pipeline.state import failures, profiles
from enricher.pipeline.write.retry import obstacle, retry_writes
from enricher.results import Extraction
from enricher.types import Json

log = logging.getLogger(__name__)

_MOST_PROFILES = 64


class Worker:
    """Tags batches of documents, in place or into a copy."""

    def __init__(
        self,
        cluster: Cluster,
        clock: Clock,
        watchdog: Watchdog = nullcontext,
    ) -> None:
        self._cluster = cluster
        self._clock = clock
        self._watchdog = watchdog
        self._profiles: dict[tuple[str, str], Profile] = {}

    def enrich(self, batch: Batch) -> None:
        """Tags one batch. Whatever is left undone, the sender will send again."""
        profile = self._load(batch)
        if profile is None:
            return
        if batch.destination:
            self._copy(profile, batch, batch.destination)
        else:
            self._update(profile, batch)

    def _load(self, batch: Batch) -> Profile | None:
        key = (batch.profile_id, batch.digest)
        if key not in self._profiles:
            profile = profiles.load(self._cluster, batch.profile)
            if profile is None or (profile.id, profile.digest) != key:
                log.debug("Dropped a batch for an earlier profile of %r.", batch.profile)
                return None
            if len(self._profiles) >= _MOST_PROFILES:
                self._profiles.clear()
            self._profiles[key] = profile
        return self._profiles[key]

    def _update(self, profile: Profile, batch: Batch) -> None:
        read = documents.fetch(self._cluster, batch.index, batch.refs, profile.read_fields)
        # A later version has not passed the filter, and is not to blame for a worker's death.
        pinned = batch.pinned or batch.deaths > 0
        found = [
            document
            for ref, document in zip(batch.refs, read, strict=True)
            if document and (document.ref.seq_no == ref.seq_no or not pinned)
        ]
        output = profile.output
        unmarked = {
            d.ref: f"{output.own_value}." for d in found if output.holds_own_value(d.source)
        }
        tagged = self._tag(profile, batch, found)
        updates = [writes.update(each, tagged[each.ref]) for each in found if each.ref in tagged]
        rejected = self._write(profile, batch, updates)
        marks = [
            writes.update(each, _failed(profile, batch, each, rejected[each.ref]))
            for each in found
            if each.ref in rejected
        ]
        unmarked |= {ref: rejected[ref] for ref in self._write(profile, batch, marks)}
        self._record(profile, batch, unmarked)

    def _copy(self, profile: Profile, batch: Batch, destination: Destination) -> None:
        # The copy is read first. A guarded write then never replaces it with an older original.
        copies = documents.fetch(self._cluster, destination.index, batch.refs, ())
        originals = documents.fetch(self._cluster, batch.index, batch.refs, "whole")
        if batch.deaths:
            originals = [each if each and each.ref in batch.refs else None for each in originals]
        tagged = self._tag(profile, batch, [each for each in originals if each])
        pending = []
        for original, copy in zip(originals, copies, strict=True):
            if original is None:
                continue
            source = original.source | tagged.get(original.ref, {})
            if copy is None:
                pending.append(writes.create(original.ref, source))
            else:
                replaced = replace(copy, ref=original.ref._replace(seq_no=copy.ref.seq_no))
                pending.append(replace(writes.replace(replaced, source), ref=original.ref))
        self._record(profile, batch, self._write(profile, batch, pending))

    def _tag(self, profile: Profile, batch: Batch, found: Sequence[Document]) -> dict[Ref, Json]:
        """Our fields, for those of the documents that are stale and ours to tag."""
        stale = [each for each in found if profile.needs_tags(each.source, batch.redo)]
        started = time.process_time()
        tagged = (
            [_failed(profile, batch, each, batch.failure) for each in stale]
            if batch.failure
            else enrich_many(
                profile, [d.source for d in stale], batch.redo.generation, self._watchdog
            )
        )
        metrics.EXTRACTION_SECONDS.inc(time.process_time() - started)
        for document, meta in zip(stale, map(profile.output.stored_meta, tagged), strict=True):
            metrics.EXTRACTED.labels(meta["status"]).inc()
            if meta["status"] == "failed":
                log.warning(
                    "Document %r of %r failed: %s", document.ref.id, batch.index, meta["reason"]
                )
        return {each.ref: fields for each, fields in zip(stale, tagged, strict=True)}

    def _write(self, profile: Profile, batch: Batch, pending: Sequence[Write]) -> dict[Ref, str]:
        """Returns the documents that refused the write, each with the engine's reason."""
        target = batch.destination or batch
        allowed = partial(self._allowed, profile, batch)
        results = retry_writes(self._cluster, self._clock, target.index, pending, allowed)
        for result in results.values():
            metrics.WRITES.labels(result.outcome.value).inc()
        if reason := obstacle(results):
            log.warning(
                "Index %r takes no writes now; they will come again. %s", target.index, reason
            )
        return {
            ref: f"The engine refused the write: {result.reason}"
            for ref, result in results.items()
            if result.outcome is Outcome.REJECTED
        }

    def _allowed(self, profile: Profile, batch: Batch) -> bool:
        cluster, destination = self._cluster, batch.destination
        target = destination or batch
        return (
            profiles.is_in_force(cluster, profile)
            and (destination is None or state.read(cluster, destination.job) is not None)
            and indices.still_exists(cluster, target.index, target.uuid)
        )

    def _record(self, profile: Profile, batch: Batch, reasons: dict[Ref, str]) -> None:
        if not reasons or not self._allowed(profile, batch):
            return
        failures.record(self._cluster, batch, reasons)
        ref, reason = next(iter(reasons.items()))
        log.warning(
            "Left %d of the documents of %r untouched, such as %r. %s",
            *(len(reasons), batch.index, ref.id, reason),
        )


def _failed(profile: Profile, batch: Batch, document: Document, reason: str) -> Json:
    failure = Extraction("failed", None, reason=reason)
    return profile.output_values(profile.text(document.source), failure, batch.redo.generation)
