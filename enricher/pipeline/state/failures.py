"""Failures that could not be written into the document, kept so that they pin no cursor."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from enricher.engine import documents, state
from enricher.engine.cluster import Cluster
from enricher.engine.documents import Ref
from enricher.engine.indices import Index
from enricher.enrichment.profile import short_hash
from enricher.pipeline.batch import Batch


def _uuid(batch: Batch) -> str:
    return batch.destination.uuid if batch.destination else batch.uuid


def _key(batch: Batch, ref: Ref) -> str:
    return f"failure:{_uuid(batch)}:{short_hash([ref.routing, ref.id])}"


def record(cluster: Cluster, batch: Batch, reasons: Mapping[Ref, str]) -> None:
    common = {
        "kind": "failure",
        "profile_id": batch.profile_id,
        "digest": batch.digest,
        "generation": batch.redo.generation,
        "uuid": _uuid(batch),
    }
    records = [
        state.Record(_key(batch, ref), common | {"document": ref._asdict(), "reason": reason})
        for ref, reason in reasons.items()
    ]
    state.overwrite(cluster, records)


def unrecorded(cluster: Cluster, batch: Batch, refs: Sequence[Ref]) -> list[Ref]:
    """Those of `refs` that have not failed at this version, under this batch's terms."""

    def stands(found: state.Record | None, ref: Ref) -> bool:
        return (
            found is not None
            and found.body["document"]["seq_no"] == ref.seq_no
            and found.body["digest"] == batch.digest
            and (batch.redo.which == "none" or found.body["generation"] >= batch.redo.generation)
        )

    records = state.read_many(cluster, [_key(batch, ref) for ref in refs])
    return [ref for ref, found in zip(refs, records, strict=True) if not stands(found, ref)]


def recorded(cluster: Cluster, uuid: str) -> Iterator[state.Record]:
    return chain.from_iterable(state.find(cluster, kind="failure", uuid=uuid))


def review(cluster: Cluster, index: Index) -> Iterator[tuple[state.Record, bool]]:
    """Each record, and whether its document is still the version that failed."""
    for records in state.find(cluster, kind="failure", uuid=index.uuid):
        refs = [Ref(**each.body["document"]) for each in records]
        now = documents.fetch(cluster, index.name, refs, ())
        for each, ref, document in zip(records, refs, now, strict=True):
            yield each, document is not None and document.ref.seq_no == ref.seq_no


def prune(cluster: Cluster, index: Index) -> None:
    state.delete(cluster, [each.key for each, stands in review(cluster, index) if not stands])
