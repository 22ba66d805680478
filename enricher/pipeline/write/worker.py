"""A worker's job: read a batch's documents, extract, and write back."""

import logging
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

from enricher import metrics
from enricher.engine import documents, indices, state, writes
from enricher.engine.cluster import Cluster, Json
from enricher.engine.documents import Document, Ref
from enricher.engine.errors import Outcome
from enricher.engine.writes import Write
from enricher.enrichment.enrich import Watchdog, extract_isolated
from enricher.enrichment.output_fields import holds_own_value, is_stale, stamp
from enricher.enrichment.profile import Profile
from enricher.extractor import Extractor
from enricher.pipeline.batch import Batch, Destination
from enricher.pipeline.clock import Clock
from enricher.pipeline.state import failures, profiles
from enricher.pipeline.write import retry
from enricher.results import Extraction

log = logging.getLogger(__name__)

# Profiles come and go; the models behind them are loaded once whatever happens here.
_MOST_PROFILES = 64


@dataclass(frozen=True)
class _Loaded:
    profile: Profile
    extractor: Extractor


class Enricher:
    """`watchdog` surrounds extraction alone, so that a slow engine is never taken for a hang."""

    def __init__(
        self,
        cluster: Cluster,
        clock: Clock,
        watchdog: Watchdog = nullcontext,
    ) -> None:
        self._cluster = cluster
        self._clock = clock
        self._watchdog = watchdog
        self._loaded: dict[tuple[str, str], _Loaded] = {}

    def enrich(self, batch: Batch) -> None:
        """Whatever is left undone, for any reason, the sender will send again."""
        loaded = self._load(batch)
        if loaded is None:
            return
        if batch.destination:
            self._copy(loaded, batch, batch.destination)
        else:
            self._update(loaded, batch)

    def _load(self, batch: Batch) -> _Loaded | None:
        key = (batch.profile_id, batch.digest)
        if key not in self._loaded:
            profile = profiles.load(self._cluster, batch.profile)
            if profile is None or (profile.id, profile.digest) != key:
                log.debug("Dropped a batch for an earlier profile of %r.", batch.profile)
                return None
            extractor = Extractor.from_options(profile.options)
            extractor.load()
            if len(self._loaded) >= _MOST_PROFILES:
                self._loaded.clear()
            self._loaded[key] = _Loaded(profile, extractor)
        return self._loaded[key]

    def _update(self, loaded: _Loaded, batch: Batch) -> None:
        profile = loaded.profile
        read = documents.fetch(self._cluster, batch.index, batch.refs, profile.read_fields)
        # A later version has not passed the filter, and is not to blame for a worker's death.
        pinned = batch.pinned or batch.deaths > 0
        found = [
            document
            for ref, document in zip(batch.refs, read, strict=True)
            if document and (document.ref.seq_no == ref.seq_no or not pinned)
        ]
        own = f"The document has its own value in {profile.target!r} or {profile.meta_field!r}."
        unmarked = {each.ref: own for each in found if holds_own_value(profile, each.source)}
        stamps = self._stamps(loaded, batch, found)
        updates = [writes.update(each, stamps[each.ref]) for each in found if each.ref in stamps]
        rejected = self._write(profile, batch, updates)
        marks = [
            writes.update(each, _failed(profile, batch, each, rejected[each.ref]))
            for each in found
            if each.ref in rejected
        ]
        unmarked |= {ref: rejected[ref] for ref in self._write(profile, batch, marks)}
        self._record(profile, batch, unmarked)

    def _copy(self, loaded: _Loaded, batch: Batch, destination: Destination) -> None:
        # The copy is read first. A guarded write then never replaces it with an older original.
        copies = documents.fetch(self._cluster, destination.index, batch.refs, ())
        originals = documents.fetch(self._cluster, batch.index, batch.refs, "whole")
        if batch.deaths:
            originals = [each if each and each.ref in batch.refs else None for each in originals]
        stamps = self._stamps(loaded, batch, [each for each in originals if each])
        pending = []
        for original, copy in zip(originals, copies, strict=True):
            if original is None:
                continue
            source = original.source | stamps.get(original.ref, {})
            if copy is None:
                pending.append(writes.create(original.ref, source))
            else:
                replaced = replace(copy, ref=original.ref._replace(seq_no=copy.ref.seq_no))
                pending.append(replace(writes.replace(replaced, source), ref=original.ref))
        self._record(loaded.profile, batch, self._write(loaded.profile, batch, pending))

    def _stamps(self, loaded: _Loaded, batch: Batch, found: Sequence[Document]) -> dict[Ref, Json]:
        """Our two fields, for those of the documents that are stale and ours to tag."""
        profile = loaded.profile
        stale = {
            each.ref: text
            for each in found
            if not holds_own_value(profile, each.source)
            and is_stale(profile, each.source, text := profile.text(each.source), batch.redo)
        }
        started = time.process_time()
        extractions = (
            [Extraction("failed", None, reason=batch.failure)] * len(stale)
            if batch.failure
            else extract_isolated(loaded.extractor, list(stale.values()), self._watchdog)
        )
        metrics.EXTRACTION_SECONDS.inc(time.process_time() - started)
        stamps = {}
        for (ref, text), extraction in zip(stale.items(), extractions, strict=True):
            metrics.EXTRACTED.labels(extraction.status).inc()
            if extraction.status == "failed":
                log.warning("Document %r of %r failed: %s", ref.id, batch.index, extraction.reason)
            stamps[ref] = stamp(profile, text, extraction, batch.redo.generation)
        return stamps

    def _write(self, profile: Profile, batch: Batch, pending: Sequence[Write]) -> dict[Ref, str]:
        """Returns the documents that refused the write, each with the engine's reason."""
        target = batch.destination or batch
        allowed = partial(self._allowed, profile, batch)
        results = retry.write(self._cluster, self._clock, target.index, pending, allowed)
        for result in results.values():
            metrics.WRITES.labels(result.outcome.value).inc()
        if reason := retry.obstacle(results):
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
    return stamp(profile, profile.text(document.source), failure, batch.redo.generation)
