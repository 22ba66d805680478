"""A worker's job: read a batch's documents, extract, and write back."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace

from enricher import metrics
from enricher.engine import by_query, documents, exact, indices, state, writes
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Document, Ref, Whole
from enricher.engine.errors import Outcome, UnreadableError
from enricher.engine.indices import Index
from enricher.engine.mappings import read_mapping
from enricher.engine.rewrites import Rewrite
from enricher.enrichment.enrich import Watchdog, extract_isolated, extractor_for
from enricher.enrichment.profile import Profile
from enricher.enrichment.recent import RecentFields
from enricher.enrichment.tagging_config import SourceText
from enricher.pipeline.batch import Batch, Destination
from enricher.pipeline.clock import Clock
from enricher.pipeline.scan.checkpoints import rough_size
from enricher.pipeline.state import failures, profiles
from enricher.pipeline.write.retry import AnyWrite, obstacle, retry_writes
from enricher.pipeline.write.tag_writes import TagWrites, harm_of_rewrites
from enricher.results import Extraction
from enricher.types import Json

log = logging.getLogger(__name__)

# How many documents are read at first; later reads are sized to about this many characters.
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
        self._read_size, self._last_uuid = _FIRST_READ, ""

    def enrich(self, batch: Batch) -> None:
        """Tags one batch. Whatever is left undone, the sender will send again."""
        profile = self._load(batch)
        if profile is None:
            return
        for part in self._parts(batch):
            self._enrich_part(profile, part)

    def _enrich_part(self, profile: Profile, part: Batch) -> None:
        try:
            if part.destination:
                self._copy(profile, part, part.destination)
            else:
                self._update(profile, part)
        except UnreadableError as error:
            if len(part.refs) == 1:
                self._record(profile, part, {part.refs[0]: str(error)})
                return
            for ref in part.refs:
                self._enrich_part(profile, replace(part, refs=(ref,)))

    def _parts(self, batch: Batch) -> Iterator[Batch]:
        """Yields the batch in parts whose whole sources fit in one read.

        The sender bounded it by its text alone, and a source can hold much more.
        """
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
        profile = profiles.load(self._cluster, batch.profile)
        if profile is None or (profile.id, profile.digest) != (batch.profile_id, batch.digest):
            log.debug("Dropped a batch for an earlier profile of %r.", batch.profile)
            return None
        return profile

    def _update(self, profile: Profile, batch: Batch) -> None:
        """Tags the batch's documents in place, and records those that cannot be written."""
        read = self._read(batch, Whole.AS_SHOWN)
        # A later version has not passed the filter, and is not to blame for a worker's death.
        pinned = batch.pinned or batch.deaths > 0
        present = [
            document
            for ref, document in zip(batch.refs, read, strict=True)
            if document and (document.ref.seq_no == ref.seq_no or not pinned)
        ]
        output = profile.output
        unmarked = {
            d.ref: f"{output.user_value_reason(d.source)}."
            for d in present
            if output.holds_user_value(d.source)
        }
        by_ref = {each.ref: each for each in present}
        tagged = self._tag(profile, batch, present)
        if tagged and (index := indices.current(self._cluster, batch.index, batch.uuid)):
            tag_writes = TagWrites(self._cluster, profile, index)

            def write(fields: dict[Ref, Json]) -> dict[Ref, str]:
                made = {ref: tag_writes.of(by_ref[ref], each) for ref, each in fields.items()}
                unmarked.update({ref: each for ref, each in made.items() if isinstance(each, str)})
                pending = [each for each in made.values() if not isinstance(each, str)]
                return self._write(profile, batch, index, pending)

            rejected = write(tagged)
            marks = {r: _failed(profile, batch, by_ref[r], why) for r, why in rejected.items()}
            unmarked |= {ref: rejected[ref] for ref in write(marks)}
        self._record(profile, batch, unmarked)

    def _copy(self, profile: Profile, batch: Batch, destination: Destination) -> None:
        """Writes the batch's documents, with their tags, into the destination."""
        cluster = self._cluster
        source = indices.current(cluster, batch.index, batch.uuid)
        target = indices.current(cluster, destination.index, destination.uuid)
        if not (source and target):
            return
        # A worker may sign in as another user than the command, which has checked for itself.
        if harm := harm_of_rewrites(cluster, source, read_mapping(cluster, source.name)):
            self._record(profile, batch, dict.fromkeys(batch.refs, harm))
            return
        if source.write_block:  # The block has answered in security's place.
            writes.probe(cluster, target.name)
        # The copy is read first. A guarded write then never replaces it with an older original.
        copies = documents.fetch(cluster, target.name, batch.refs, ())
        originals = self._read(batch, Whole.of(source))
        if batch.deaths:
            originals = [each if each and each.ref in batch.refs else None for each in originals]
        tagged = self._tag(profile, batch, [each for each in originals if each])
        pending = {
            original.ref: _copying(original, copy, original.source | tagged.get(original.ref, {}))
            for original, copy in zip(originals, copies, strict=True)
            if original
        }
        refused = self._write(profile, batch, target, list(pending.values()))
        reasons = {ref: refused[each.ref] for ref, each in pending.items() if each.ref in refused}
        self._record(profile, batch, reasons)

    def _tag(self, profile: Profile, batch: Batch, present: Sequence[Document]) -> dict[Ref, Json]:
        """Our fields, for those of the documents that are stale and ours to tag."""
        output, redo = profile.output, batch.redo
        stale = [
            (each, text, profile.fingerprint(text))
            for each in present
            if not output.holds_user_value(each.source)
            for text in [profile.text(each.source)]
            if profile.is_stale(each.source, redo, text)
        ]
        # An edit of a subject changes the digest, and may change no fingerprint.
        terms = f":{output}:{redo.generation}:{profile.digest}"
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

    def _extract(
        self, profile: Profile, batch: Batch, texts: Sequence[SourceText]
    ) -> list[Extraction]:
        if batch.failure or not texts:
            return [Extraction("failed", None, reason=batch.failure)] * len(texts)
        started = time.process_time()
        extractions = extract_isolated(extractor_for(profile.options), texts, self._watchdog)
        metrics.EXTRACTION_SECONDS.inc(time.process_time() - started)
        return extractions

    def _write(
        self, profile: Profile, batch: Batch, index: Index, pending: Sequence[AnyWrite]
    ) -> dict[Ref, str]:
        """Returns the documents that refused the write, each with the engine's reason."""

        def allowed() -> bool:
            return self._is_wanted(profile, batch) and not by_query.holds(self._cluster, [index])

        results = retry_writes(self._cluster, self._clock, index, pending, allowed)
        for result in results.values():
            metrics.WRITES.labels(result.outcome.value).inc()
        if reason := obstacle(results):
            log.warning(
                "Index %r takes no writes now; they will come again. %s", index.name, reason
            )
        return {
            ref: f"The engine refused the write: {result.reason}"
            for ref, result in results.items()
            if result.outcome is Outcome.REJECTED
        }

    def _is_wanted(self, profile: Profile, batch: Batch) -> bool:
        """Whether the profile, the index and any copy are still those that the batch was for."""
        cluster, destination = self._cluster, batch.destination
        target = destination or batch
        return (
            profiles.is_in_force(cluster, profile)
            and (destination is None or state.read(cluster, destination.job) is not None)
            and indices.still_exists(cluster, Index(target.index, target.uuid))
        )

    def _record(self, profile: Profile, batch: Batch, reasons: dict[Ref, str]) -> None:
        if not reasons or not self._is_wanted(profile, batch):
            return
        failures.record(self._cluster, profile, batch, reasons)
        ref, reason = next(iter(reasons.items()))
        log.warning(
            "Left %d of the documents of %r untouched, such as %r. %s",
            *(len(reasons), batch.index, ref.id, reason),
        )


def _copying(original: Document, copy: Document | None, source: Json) -> AnyWrite:
    """The write that gives a document's copy this source, at the original's version."""
    if copy is None:
        return writes.copy(original, source)
    if copy.version > original.version:
        # The original was deleted and has started again. A version can fall only in that way.
        log.info("The copy of %r is made anew once index.gc_deletes has passed.", copy.ref.id)
        return writes.delete(copy)
    read = replace(copy, ref=original.ref._replace(seq_no=copy.ref.seq_no))
    return Rewrite(read, exact.dumps(source, original.source), original.version)


def _failed(profile: Profile, batch: Batch, document: Document, reason: str) -> Json:
    failure = Extraction("failed", None, reason=reason)
    output, fingerprint = profile.output, profile.fingerprint(profile.text(document.source))
    marked = output.values(failure, fingerprint, profile.stamp, batch.redo.generation)
    return output.replacing(document.source, marked)
