"""Failures that could not be written into the document, kept so that they pin no cursor."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from enricher.engine import documents, state
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Ref
from enricher.engine.indices import Index
from enricher.enrichment.hashing import short_hash
from enricher.enrichment.profile import Profile
from enricher.pipeline.batch import Batch


def _uuid(batch: Batch) -> str:
    return batch.destination.uuid if batch.destination else batch.uuid


def _key(batch: Batch, ref: Ref) -> str:
    return f"failure:{_uuid(batch)}:{short_hash([ref.routing, ref.id])}"


def record(cluster: Cluster, profile: Profile, batch: Batch, reasons: Mapping[Ref, str]) -> None:
    """Keeps failures under the profile's stamp, so that they outlast an edit of the vocabulary."""
    common = {
        "kind": "failure",
        "profile_id": batch.profile_id,
        "digest": profile.stamp,
        "generation": batch.redo.generation,
        "uuid": _uuid(batch),
    }
    records = [
        state.Record(_key(batch, ref), common | {"document": ref._asdict(), "reason": reason})
        for ref, reason in reasons.items()
    ]
    state.overwrite(cluster, records)


def unrecorded(cluster: Cluster, profile: Profile, batch: Batch, refs: Sequence[Ref]) -> list[Ref]:
    """Returns the refs with no failure on record for this version, stamp and generation."""

    def stands(failure: state.Record | None, ref: Ref) -> bool:
        return (
            failure is not None
            and failure.body["document"]["seq_no"] == ref.seq_no
            and failure.body["digest"] == profile.stamp
            and (batch.redo.which == "none" or failure.body["generation"] >= batch.redo.generation)
        )

    records = state.read_many(cluster, [_key(batch, ref) for ref in refs])
    return [ref for ref, stored in zip(refs, records, strict=True) if not stands(stored, ref)]


def recorded(cluster: Cluster, covered: Sequence[Index]) -> Iterator[state.Record]:
    """Yields the failure records of the indices."""
    uuids = [index.uuid for index in covered]
    return chain.from_iterable(state.find(cluster, kind=["failure"], uuid=uuids))


def review(
    cluster: Cluster, covered: Sequence[Index]
) -> Iterator[tuple[Index, state.Record, bool]]:
    """Each record with its index, and whether its document is still the version that failed."""
    for page in state.find(cluster, kind=["failure"], uuid=[index.uuid for index in covered]):
        for index in covered:
            records = [each for each in page if each.body["uuid"] == index.uuid]
            refs = [Ref(**each.body["document"]) for each in records]
            now = documents.fetch(cluster, index.name, refs, ())
            for each, ref, document in zip(records, refs, now, strict=True):
                yield index, each, document is not None and document.ref.seq_no == ref.seq_no


def prune(cluster: Cluster, covered: Sequence[Index]) -> None:
    """Deletes the records of documents that have been changed or deleted since they failed."""
    state.delete(cluster, [each.key for _, each, stands in review(cluster, covered) if not stands])
