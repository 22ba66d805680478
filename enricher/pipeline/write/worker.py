"""A worker's job: read a batch's documents, extract, and write back."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from enricher import metrics
from enricher.engine import documents, indices, state, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, Ref, Whole
from enricher.engine.errors import Outcome, UnreadableError
from enricher.engine.writes import Write
from enricher.enrichment.enrich import Watchdog, extract_isolated, extractor_for
from enricher.enrichment.profile import Profile, Text
from enricher.enrichment.recent import RecentFields
from enricher.pipeline.batch import Batch, Destination
from enricher.pipeline.clock import Clock
from enricher.pipeline.scan.checkpoints import rough_size
from enricher.pipeline.state import failures, profiles
from enricher.pipeline.write.retry import obstacle, retry_writes
from enricher.pipeline.write.tag_writes import TagWrites
from enricher.results import Extraction
from enricher.types import Json

log = logging.getLogger(__name__)

_MOST_PROFILES = 64
_FIRST_READ = 25
_READ_CHARACTERS = 8_000_000


class Worker:
    """Tags batches of documents, in place or into a copy."""

    def __init__(
        self,
        cluster: Cluster,
        clock: Clock,
        watchdog: Watchdog = nullcontext,
        recent: RecentFields | None = None,
    ) -> None:
        self._cluster = cluster
        self._clock = clock
        self._watchdog = watchdog
        self._recent = recent or RecentFields()
        self._profiles: dict[tuple[str, str], Profile] = {}
        self._read_size, self._last_uuid = _FIRST_READ, ""

    def enrich(self, batch: Batch) -> None:
        """Tags one batch. Whatever is left undone, the sender will send again."""
        profile = self._load(batch)
        if profile is None:
            return
        tag_writes = TagWrites(self._cluster, batch.index, batch.uuid)
        for part in self._parts(batch):
            self._enrich_part(profile, part, tag_writes)

    def _enrich_part(self, profile: Profile, part: Batch, tag_writes: TagWrites) -> None:
        try:
            if part.destination:
                self._copy(profile, part, part.destination, tag_writes)
            else:
                self._update(profile, part, tag_writes)
        except UnreadableError as error:
            if len(part.refs) == 1:
                self._record(profile, part, {part.refs[0]: str(error)})
                return
            for ref in part.refs:
                self._enrich_part(profile, replace(part, refs=(ref,)), tag_writes)

    def _parts(self, batch: Batch) -> Iterator[Batch]:
        """Splits a batch, which is bounded by its text alone, by the size of whole sources."""
        if batch.uuid != self._last_uuid:
            self._read_size, self._last_uuid = _FIRST_READ, batch.uuid
        left = batch.refs
        while left:
            refs, left = left[: self._read_size], left[self._read_size :]
            self._read_size = 1  # The next is small, should this one fail.
            yield replace(batch, refs=refs)

    def _read(self, batch: Batch, whole: Whole) -> list[Document | None]:
        read = documents.fetch(self._cluster, batch.index, batch.refs, whole)
        size = sum(rough_size(each) for each in read if each)
        self._read_size = max(1, _READ_CHARACTERS * len(read) // size) if size else _FIRST_READ
        return read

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

    def _update(self, profile: Profile, batch: Batch, tag_writes: TagWrites) -> None:
        read = self._read(batch, Whole.AS_SHOWN)
        # A later version has not passed the filter, and is not to blame for a worker's death.
        pinned = batch.pinned or batch.deaths > 0
        found = [
            document
            for ref, document in zip(batch.refs, read, strict=True)
            if document and (document.ref.seq_no == ref.seq_no or not pinned)
        ]
        output = profile.output
        unmarked = {
            d.ref: f"{output.own_value(d.source)}."
            for d in found
            if output.holds_own_value(d.source)
        }
        by_ref = {each.ref: each for each in found}

        def write(fields: dict[Ref, Json]) -> dict[Ref, str]:
            made = {ref: tag_writes.of(by_ref[ref], each) for ref, each in fields.items()}
            unmarked.update({ref: each for ref, each in made.items() if isinstance(each, str)})
            return self._write(profile, batch, [w for w in made.values() if isinstance(w, Write)])

        rejected = write(self._tag(profile, batch, found))
        marks = {ref: _failed(profile, batch, by_ref[ref], why) for ref, why in rejected.items()}
        refused = write(marks)
        unmarked |= {ref: rejected[ref] for ref in refused}
        self._record(profile, batch, unmarked)

    def _copy(
        self, profile: Profile, batch: Batch, destination: Destination, tag_writes: TagWrites
    ) -> None:
        # A worker may sign in as another user than the command, which has checked for itself.
        if tag_writes.harm:
            self._record(profile, batch, dict.fromkeys(batch.refs, tag_writes.harm))
            return
        if tag_writes.index.write_block:  # The block has answered in security's place.
            writes.probe(self._cluster, destination.index)
        # The copy is read first. A guarded write then never replaces it with an older original.
        copies = documents.fetch(self._cluster, destination.index, batch.refs, ())
        originals = self._read(batch, Whole.of(tag_writes.index))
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
        output, redo = profile.output, batch.redo
        stale = [
            (each, text, fingerprint)
            for each in found
            if not output.holds_own_value(each.source)
            for text in [profile.text(each.source)]
            if output.are_stale(each.source, fingerprint := profile.fingerprint(text), redo)
        ]
        terms = f":{output}:{redo.generation}"
        known = {key: fields for *_, key in stale if (fields := self._recent.get(key + terms))}
        new = {key: (each, text) for each, text, key in stale if key not in known}
        metrics.REPEATED.inc(len(stale) - len(new))
        results = self._extract(profile, batch, [text for _, text in new.values()])
        for (key, (document, _)), result in zip(new.items(), results, strict=True):
            known[key] = output.values(result, key, profile.stamp, redo.generation)
            metrics.EXTRACTED.labels(result.status).inc()
            if result.status == "failed":
                reason = output.stored_meta(known[key])["reason"]
                log.warning("Document %r of %r failed: %s", document.ref.id, batch.index, reason)
            else:
                self._recent.put(key + terms, known[key])
        return {each.ref: output.replacing(each.source, known[key]) for each, _, key in stale}

    def _extract(self, profile: Profile, batch: Batch, texts: Sequence[Text]) -> list[Extraction]:
        if batch.failure or not texts:
            return [Extraction("failed", None, reason=batch.failure)] * len(texts)
        started = time.process_time()
        found = extract_isolated(extractor_for(profile.options), texts, self._watchdog)
        metrics.EXTRACTION_SECONDS.inc(time.process_time() - started)
        return found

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
        failures.record(self._cluster, profile, batch, reasons)
        ref, reason = next(iter(reasons.items()))
        log.warning(
            "Left %d of the documents of %r untouched, such as %r. %s",
            *(len(reasons), batch.index, ref.id, reason),
        )


def _failed(profile: Profile, batch: Batch, document: Document, reason: str) -> Json:
    failure = Extraction("failed", None, reason=reason)
    output, fingerprint = profile.output, profile.fingerprint(profile.text(document.source))
    marked = output.values(failure, fingerprint, profile.stamp, batch.redo.generation)
    return output.replacing(document.source, marked)
